from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.metrics import roc_auc_score
from sklearn.utils.validation import check_is_fitted

from lbpw import _core
from lbpw._base import ImageEstimator, Progress, Seed, pixel_settings_of, warn
from lbpw._images import (Array, Batch, ChannelAxis, Image, Images, Path, encoded, existing, is_path, like_input,
                          marked, source_of)
from lbpw._shards import map_samples
from lbpw._structure import structures_of_codes


def marks_of(mask: Any, name: str) -> Array | None:
    return None if mask is None else _core.read_mask(existing(mask)) if is_path(mask) else marked(mask, name, "auto")


def verdicts_of(y: Any, count: int) -> tuple[Array, Array]:
    """The two answers in the type of `y`, and whether each image is defective.

    scikit-learn takes the greater of two labels for the positive one, so the answers are in the order of the labels.
    """
    classes, labels = encoded(y, count)
    names = set(classes.tolist())
    if classes.dtype.kind in "biuf" and (names <= {0, 1} or names <= {-1, 1}):
        answers = np.array([-1 if -1 in names else 0, 1], classes.dtype)
    elif classes.dtype.kind in "OU" and {"good", "defective"} & names:
        answers = np.array(["good", "defective"] if max(names) > "good" else ["defective", "good"])
    else:
        raise ValueError("An inspector's labels are 0 for good and 1 for defective, 1 for good and -1 for defective, "
                         f"or 'good' and names of defects; not {classes.tolist()[:5]}.")
    return answers, classes[labels] != answers[good_index(answers)]


def good_index(answers: Array) -> int:
    return int(answers[0].item() in ("defective", -1))


class LBPInspector(ClassifierMixin, ImageEstimator):  # type: ignore[misc]
    """Finds defects in a surface, after learning from good images alone.

    Parameters
    ----------
    method : str
        As for `LBPSegmenter`.
    false_alarm_rate : float
        The share of good images that may be called defective.
    region : array or path, optional
        Not 0 where every image is inspected.
    bands, pixel_range, channel_axis, random_state, n_jobs, progress
        As for `LBPClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        "defective" and "good"; or the numbers that `fit` was given.
    threshold_ : float
        An image is defective if its anomaly score is above this. It may be set, and is saved.
    structures_ : list of Structure
    """

    __metadata_request__fit = {"defects": True}

    def __init__(self, method: str = "auto", *, false_alarm_rate: float = 0.05, region: Image | None = None,
                 bands: Sequence[int] | None = None, pixel_range: tuple[float, float] | None = None,
                 channel_axis: ChannelAxis = "auto", random_state: Seed = 1, n_jobs: int | None = None,
                 progress: Progress = False) -> None:
        self.method = method
        self.false_alarm_rate = false_alarm_rate
        self.region = region
        self.bands = bands
        self.pixel_range = pixel_range
        self.channel_axis = channel_axis
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Images, y: ArrayLike | None = None, *, defects: Images | None = None,
            groups: ArrayLike | None = None, masks: Images | None = None) -> LBPInspector:
        """Learns from the good images of `X`: all of them, or those whose label in `y` is "good" or 0.

        A defective image teaches only if it has a mask in `defects`, not 0 on the defect; a good one has None there.
        """
        batch = self._training_batch(X, masks, groups)
        given = [None] * len(batch) if defects is None else Batch.of(batch.images, defects).masks
        marks = [marks_of(mask, "a mask of defects") for mask in given]
        classes, defective = verdicts_of(["good"] * len(batch) if y is None else y, len(batch))
        usable = [index for index, mask in enumerate(marks) if not defective[index] or mask is not None and mask.any()]
        if len(usable) < len(batch):
            warn(f"Defective images teach nothing without a mask, so {len(batch) - len(usable)} were left out.")
        settings = pixel_settings_of(self.method, self.bands, self.pixel_range, self.random_state)
        model = _core.Inspector.train(settings, batch.part(usable).sources(),
                                      [None if marks[index] is None else source_of(marks[index]) for index in usable],
                                      self.false_alarm_rate, marks_of(self.region, "the region"), self._control())
        return self._adopt(model, classes)

    def _adopt(self, model: _core.Inspector, classes: Array) -> LBPInspector:
        summary = model.summary()
        self._model = model
        self.classes_ = classes
        self.threshold_: float = summary["threshold"]
        self.structures_ = structures_of_codes(summary, self.channel_axis)
        return self

    def anomaly_scores(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """The highest value of each image's map: the command line's `score`."""
        batch = self._new_batch(X, masks)
        return np.array(map_samples(self._model, "scores", batch, client, self._control()))

    def anomaly_maps(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Any:
        """A float32 map of each image's size, higher where it is more unusual: a stack for a stack, else a list."""
        batch = self._new_batch(X, masks)
        return like_input(map_samples(self._model, "maps", batch, client, self._control()), batch)

    def decision_function(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """How far each anomaly score lies from the threshold. As in scikit-learn, it is above 0 for `classes_[1]`."""
        excess = self.anomaly_scores(X, masks=masks, client=client) - self.threshold_
        return -excess if good_index(self.classes_) else excess

    def predict(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """One of `classes_` for each image."""
        defective = self.anomaly_scores(X, masks=masks, client=client) > self.threshold_
        verdicts: Array = self.classes_[defective ^ good_index(self.classes_)]
        return verdicts

    def score(self, X: Images, y: ArrayLike, *, masks: Images | None = None) -> float:
        """The area under the ROC curve of the images' anomaly scores."""
        scores = self.anomaly_scores(X, masks=masks)
        return float(roc_auc_score(verdicts_of(y, len(scores))[1], scores))

    def save(self, path: Path) -> None:
        """Writes a model file that `load`, the command line and the window read."""
        check_is_fitted(self)
        if not np.isfinite(self.threshold_):
            raise ValueError(f"threshold_ must be finite, not {self.threshold_}.")
        self._save(self._model.with_threshold(self.threshold_), path)
