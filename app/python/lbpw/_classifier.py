from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.metrics import accuracy_score
from sklearn.utils.validation import check_is_fitted

from lbpw import _core
from lbpw._base import ImageModel, Progress, Seed, experiment_of, preprocessing_of, seed_of, warn, whole
from lbpw._images import Array, Batch, ChannelAxis, Image, Images, encoded, names_of, source_of
from lbpw._shards import Runner, map_samples
from lbpw._structure import structures_of
from lbpw._training import core_order, train, weighted


class LBPClassifier(ClassifierMixin, ImageModel):  # type: ignore[misc]
    """Classifies images or clips. With the same settings and seed it is the model that `lbpw train` makes.

    Parameters
    ----------
    method : str
        As on the command line: "auto", "mcmi:bits=10", "lbp" and so on. `lbpw methods` lists them.
    classifier : {"rbf-svm", "linear-svm", "chi2-svm", "ridge", "knn"}, optional
        By default "rbf-svm"; "chi2-svm" for clips, and "ridge" with landmarks. This and the next five do not apply to
        "auto", which chooses its own.
    cost, gamma : float, optional
        The SVM's C (32), and the kernel's γ (from the distances between the training samples).
    pca : int, optional
        Components kept of each histogram.
    neighbours : int, optional
        The k of "knn" (1).
    search : bool
        Choose C and γ by validation inside the training set.
    landmarks : int, optional
        Keep at most this many training samples, and learn from the others in linear time and bounded memory.
        By default 12,000 for "auto" and "ridge" and on a cluster; the other classifiers keep all.
    class_weight : dict or "balanced", optional
        Multiplies the weights of each class's samples.
    resize : int or (rows, columns), optional
        The shortest side, or the exact size, that every image is given.
    tan_triggs : bool
        Normalise the illumination.
    bands : sequence of int, optional
        The bands to use, counted from 1.
    pixel_range : (black, white), optional
        For pixels deeper than 8 bits. By default the training images tell.
    channel_axis : int, None or "auto"
        Where an array has its bands: 0 for first, -1 for last, or None if three axes are a grey clip. "auto" takes a
        short last axis, and refuses other shapes.
    random_state : int, RandomState or None
    n_jobs : int, optional
        The most threads; by default one a core. Results do not depend on it.
    progress : bool or callable
        True prints progress to stderr. A function is called with the stage's name and a fraction.

    Attributes
    ----------
    classes_ : ndarray
        The sorted labels, which are the columns of `predict_proba`.
    structures_ : list of Structure
    validation_accuracy_ : float or None
        On samples held out inside the training set.
    """

    __metadata_request__fit = __metadata_request__partial_fit = {"sample_weight": True}
    __metadata_request__score = {"sample_weight": True}

    _declared: Array | None = None
    _waiting: Batch | None = None  # What `partial_fit` was given before a second class came.

    def __init__(self, method: str = "auto", *, classifier: str | None = None, cost: float | None = None,
                 gamma: float | None = None, pca: int | None = None, neighbours: int | None = None,
                 search: bool = False, landmarks: int | None = None,
                 class_weight: Mapping[Any, float] | str | None = None, resize: int | tuple[int, int] | None = None,
                 tan_triggs: bool = False, bands: Sequence[int] | None = None,
                 pixel_range: tuple[float, float] | None = None, channel_axis: ChannelAxis = "auto",
                 random_state: Seed = 1, n_jobs: int | None = None, progress: Progress = False) -> None:
        self.method = method
        self.classifier = classifier
        self.cost = cost
        self.gamma = gamma
        self.pca = pca
        self.neighbours = neighbours
        self.search = search
        self.landmarks = landmarks
        self.class_weight = class_weight
        self.resize = resize
        self.tan_triggs = tan_triggs
        self.bands = bands
        self.pixel_range = pixel_range
        self.channel_axis = channel_axis
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Images, y: ArrayLike, sample_weight: ArrayLike | None = None, *, groups: ArrayLike | None = None,
            masks: Images | None = None, client: Any = None) -> LBPClassifier:
        """Learns from images `X` and their labels `y`.

        Samples that share one of `groups` stay together in the validation that calibrates the probabilities. Only the
        pixels where an image's mask is not 0 count. With a Dask `client`, its workers read and describe the images.
        """
        batch = self._training_batch(X, masks, groups)
        classes, labels = encoded(y, len(batch))
        self._declared = self._waiting = None
        return self._train(weighted(batch, classes, labels, sample_weight, self.class_weight), classes, client)

    def _train(self, batch: Batch, classes: Array, client: Any = None) -> LBPClassifier:
        landmarks = whole("landmarks", self.landmarks) or _core.most_landmarks(len(set(batch.labels or ())))
        classifier = self.classifier
        bounded = self.landmarks is not None or (client is not None and len(batch) > landmarks)
        if bounded and _core.takes_classifier(self.method):
            if classifier not in (None, "ridge") and len(batch) > landmarks:
                raise ValueError(f"Past {landmarks} landmarks the classifier must be 'ridge', not {classifier!r}.")
            classifier = classifier or "ridge"
        seed = seed_of(self.random_state)
        preprocessing = preprocessing_of(self.bands, self.pixel_range, self.resize, self.tan_triggs)
        settings = experiment_of([self.method], preprocessing, seed, classifier=classifier, cost=self.cost,
                                 gamma=self.gamma, pca=self.pca, neighbours=self.neighbours, search=self.search,
                                 landmarks=self.landmarks)
        return self._adopt(train(settings, batch, landmarks, seed, Runner(client, self._control())), classes)

    def partial_fit(self, X: Images, y: ArrayLike, classes: ArrayLike | None = None,
                    sample_weight: ArrayLike | None = None, *, groups: ArrayLike | None = None,
                    masks: Images | None = None) -> LBPClassifier:
        """Adds images to what it has learned, without the earlier ones. The first two classes fix the structures.

        `classes` names all labels that will come: they are `classes_` from then on, and any other is refused. Without
        it, labels may be new at any time.
        """
        if isinstance(self.class_weight, str):
            raise ValueError("partial_fit cannot know the classes' sizes. Give class_weight as a dict, not 'balanced'.")
        batch = self._training_batch(X, masks, groups, adds=True)
        given, labels = encoded(y, len(batch))
        declared = self._declared if classes is None else np.unique(np.asarray(classes))
        if declared is not None and self._declared is not None and not np.array_equal(declared, self._declared):
            raise ValueError(f"classes={declared.tolist()} is not the same as before, {self._declared.tolist()}.")
        earlier = getattr(self, "classes_", given[:0])
        known = np.union1d(earlier, given) if declared is None else declared
        if strays := {*earlier.tolist(), *given.tolist()} - set(known.tolist()):
            raise ValueError(f"The label {strays.pop()!r} is not among the classes {known.tolist()}." if declared is not
                             None else f"The labels {given.tolist()} are of another type than {earlier.tolist()}.")
        if set(known.tolist()) == set(earlier.tolist()):
            known = earlier
        elif not set(names_of(earlier)) <= set(names_of(known)):
            raise ValueError(f"The labels {known.tolist()} are of another type than {earlier.tolist()}.")
        class_weight = {one: (self.class_weight or {}).get(one, 1) for one in known.tolist()}
        batch = weighted(batch, known, np.searchsorted(known, given)[labels], sample_weight, class_weight)
        if self.__sklearn_is_fitted__():
            try:
                self._adopt(self._model.with_samples(batch.samples(), self._control()), known)
            except ValueError as error:  # A second pass over the data adds nothing, and is no mistake.
                if not str(error).startswith("There is no sample to add"):
                    raise
                warn(str(error))
        else:
            batch = batch if self._waiting is None else self._waiting.followed_by(batch)
            waits = len(set(batch.labels or ())) < 2
            if not waits:
                self._train(batch, known)
            self.classes_, self._waiting = known, copy.deepcopy(batch) if waits else None
        self._declared = declared
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _adopt(self, model: _core.Model, classes: Array) -> LBPClassifier:
        summary = model.summary()
        self._model = model
        self._order = np.array(core_order(model, names_of(classes)))
        self.classes_ = classes
        self.structures_ = structures_of(summary, self.channel_axis)
        self.validation_accuracy_: float | None = summary.get("validation_accuracy")
        return self

    def _answers(self, field: int, X: Images, masks: Images | None, client: Any) -> Array:
        batch = self._new_batch(X, masks)
        return np.array([one[field] for one in map_samples(self._model, "predict", batch, client, self._control())])

    def _by_class(self, values: Array, unseen: float) -> Array:
        columns = np.full((len(values), len(self.classes_)), unseen, float)
        columns[:, self._order] = values
        return columns

    def predict(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """The label of each image."""
        labels = self._answers(0, X, masks, client)
        found: Array = self.classes_[self._order[labels]]
        return found

    def predict_proba(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """Calibrated probabilities: a row for each image, and a column for each of `classes_`."""
        return self._by_class(self._answers(1, X, masks, client), 0)

    def score(self, X: Images, y: ArrayLike, sample_weight: ArrayLike | None = None, *,
              masks: Images | None = None) -> float:
        """The share of the images that get their label."""
        return float(accuracy_score(y, self.predict(X, masks=masks), sample_weight=sample_weight))

    def is_familiar(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """Whether each image is like the training images. If it is not, its label means little."""
        familiar = self._answers(2, X, masks, client)
        if familiar.dtype != bool:
            raise ValueError("This model is from an earlier version, and cannot tell. Train it again.")
        return familiar

    def evidence_map(self, image: Image, label: Any = None, *, mask: Image | None = None) -> Array:
        """Which regions speak for (above 0) or against `label`, by default the predicted one.

        It is a coarse grid, interpolated to the size of the image after any resizing.
        """
        check_is_fitted(self)
        classes = self.classes_[self._order].tolist()
        if label is not None and label not in classes:
            raise ValueError(f"The model has no class {label!r}; it has {self.classes_.tolist()}.")
        index = None if label is None else classes.index(label)
        return self._model.evidence(source_of(image, mask, "the image", self.channel_axis), index, self._control())
