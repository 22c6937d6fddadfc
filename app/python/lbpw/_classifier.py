from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from lbpw import _core
from lbpw._base import ImageEstimator, Progress, Seed, experiment_of, preprocessing_of, seed_of, whole
from lbpw._images import Array, Batch, Image, Images, Path, encoded, group_names, names_of, source_of
from lbpw._shards import Runner, map_shards
from lbpw._structure import structures_of_method
from lbpw._training import core_order, train

if TYPE_CHECKING:
    from lbpw._core import Control


def predict_shard(model: _core.Model, batch: Batch, control: Control) -> tuple[list[int], Array, list[bool | None]]:
    return model.predict(batch.sources(), control)


class LBPClassifier(ClassifierMixin, ImageEstimator):  # type: ignore[misc]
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
    resize : int or (rows, columns), optional
        The shortest side, or the exact size, that every image is given.
    tan_triggs : bool
        Normalise the illumination.
    bands : sequence of int, optional
        The bands to use, counted from 1.
    pixel_range : (black, white), optional
        For pixels deeper than 8 bits. By default the training images tell.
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

    def __init__(self, method: str = "auto", *, classifier: str | None = None, cost: float | None = None,
                 gamma: float | None = None, pca: int | None = None, neighbours: int | None = None,
                 search: bool = False, landmarks: int | None = None, resize: int | tuple[int, int] | None = None,
                 tan_triggs: bool = False, bands: Sequence[int] | None = None,
                 pixel_range: tuple[float, float] | None = None, random_state: Seed = 1, n_jobs: int | None = None,
                 progress: Progress = False) -> None:
        self.method = method
        self.classifier = classifier
        self.cost = cost
        self.gamma = gamma
        self.pca = pca
        self.neighbours = neighbours
        self.search = search
        self.landmarks = landmarks
        self.resize = resize
        self.tan_triggs = tan_triggs
        self.bands = bands
        self.pixel_range = pixel_range
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Images, y: ArrayLike, *, groups: ArrayLike | None = None, masks: Images | None = None,
            client: Any = None) -> LBPClassifier:
        """Learns from images `X` and their labels `y`.

        Samples that share one of `groups` stay together in the validation that calibrates the probabilities. Only the
        pixels where an image's mask is not 0 count. With a Dask `client`, its workers read and describe the images.
        """
        batch = Batch.of(X, masks)
        classes, labels = encoded(y, len(batch))
        landmarks = whole("landmarks", self.landmarks) or _core.most_landmarks(len(classes))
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
        return self._adopt(train(settings, batch, names_of(classes), labels, group_names(groups, len(batch)), landmarks,
                                 seed, Runner(client, self._control())), classes)

    def partial_fit(self, X: Images, y: ArrayLike, classes: ArrayLike | None = None, *,
                    groups: ArrayLike | None = None, masks: Images | None = None) -> LBPClassifier:
        """Adds images to what it has learned, without the earlier ones; the first call is `fit`.

        The structures stay as they are. Labels may be new at any time, so `classes` is not needed and is ignored.
        """
        if not hasattr(self, "classes_"):
            return self.fit(X, y, groups=groups, masks=masks)
        batch = Batch.of(X, masks)
        given, labels = encoded(y, len(batch))
        model = self._model.with_samples(batch.sources(), names_of(given[labels]), group_names(groups, len(batch)),
                                         self._control())
        new = set(map(os.fsencode, model.summary()["classes"][len(self.classes_):]))
        added = given[[name in new for name in names_of(given)]]
        known = np.union1d(self.classes_, added) if len(added) else self.classes_
        if set(names_of(known)) != {*names_of(self.classes_), *new} or known.dtype.kind not in (
                self.classes_.dtype.kind, "O"):
            raise ValueError(f"The new label {added.tolist()[0]!r} is of another type than {self.classes_.tolist()}.")
        return self._adopt(model, known)

    def _adopt(self, model: _core.Model, classes: Array) -> LBPClassifier:
        summary = model.summary()
        self._model = model
        self._order = np.array(core_order(model, names_of(classes)))
        self.classes_ = classes
        self.structures_ = structures_of_method(summary)
        self.validation_accuracy_: float | None = summary["validation_accuracy"]
        return self

    def _answers(self, field: int, X: Images, masks: Images | None, client: Any) -> Array:
        check_is_fitted(self)
        shards = map_shards(predict_shard, self._model, Batch.of(X, masks), client, self._control())
        return np.concatenate([shard[field] for shard in shards])

    def predict(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """The label of each image."""
        labels = self._answers(0, X, masks, client)
        found: Array = self.classes_[self._order[labels]]
        return found

    def predict_proba(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """Calibrated probabilities: a row for each image, and a column for each of `classes_`."""
        return self._answers(1, X, masks, client)[:, np.argsort(self._order)]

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
        return self._model.evidence(source_of(image, mask), index, self._control())

    def save(self, path: Path) -> None:
        """Writes a model file that `load`, the command line and the window read."""
        check_is_fitted(self)
        kind = np.array(self.classes_.tolist()).dtype if self.classes_.dtype == object else self.classes_.dtype
        _core.save_classifier(self._model, os.fsencode(path), kind.name if kind.kind in "biuf" else "")
