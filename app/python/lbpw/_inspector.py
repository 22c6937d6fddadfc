from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import roc_auc_score
from sklearn.utils.validation import check_is_fitted

from lbpw import _core
from lbpw._base import ImageEstimator, Progress, Seed, pixel_settings_of, warn
from lbpw._images import Array, Batch, Image, Images, Path, encoded, existing, is_path, like_input, marked, source_of
from lbpw._shards import map_samples
from lbpw._structure import structures_of_codes

if TYPE_CHECKING:
    from lbpw._core import Control


def marks_of(mask: Any, name: str) -> Array | None:
    return None if mask is None else _core.read_mask(existing(mask)) if is_path(mask) else marked(mask, name)


def verdicts_of(y: Any, count: int) -> tuple[Array, Array]:
    """The labels of good and of defective in the type of `y`, and whether each image is defective."""
    classes, labels = encoded(y, count)
    if classes.dtype.kind in "biuf" and np.isin(classes, (0, 1)).all():
        return np.array([0, 1], classes.dtype), classes[labels] == 1
    if classes.dtype.kind not in "OU" or not {"good", "defective"} & set(classes.tolist()):
        raise ValueError("An inspector's labels are 0 for good and 1 for defective, or 'good' and names of defects; "
                         f"not {classes.tolist()[:5]}.")
    return np.array(["good", "defective"]), classes[labels] != "good"


def score_shard(model: _core.Inspector, batch: Batch, control: Control) -> list[float]:
    return [model.inspect(source, control)[0] for source in batch.sources()]


def map_shard(model: _core.Inspector, batch: Batch, control: Control) -> list[Array]:
    return [model.inspect(source, control)[1] for source in batch.sources()]


class LBPInspector(ImageEstimator):
    """Finds defects in a surface, after learning from good images alone.

    Parameters
    ----------
    method : str
        As for `LBPSegmenter`.
    false_alarm_rate : float
        The share of good images that may be called defective.
    region : array or path, optional
        Not 0 where every image is inspected.
    bands, pixel_range, random_state, n_jobs, progress
        As for `LBPClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        "good" and "defective"; or 0 and 1, if `fit` was given such labels.
    threshold_ : float
        An image is defective if its anomaly score is above this.
    structures_ : list of Structure
    """

    def __init__(self, method: str = "auto", *, false_alarm_rate: float = 0.05, region: Image | None = None,
                 bands: Sequence[int] | None = None, pixel_range: tuple[float, float] | None = None,
                 random_state: Seed = 1, n_jobs: int | None = None, progress: Progress = False) -> None:
        self.method = method
        self.false_alarm_rate = false_alarm_rate
        self.region = region
        self.bands = bands
        self.pixel_range = pixel_range
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Images, y: ArrayLike | None = None, *, defects: Images | None = None,
            masks: Images | None = None) -> LBPInspector:
        """Learns from the good images of `X`: all of them, or those whose label in `y` is "good" or 0.

        A defective image teaches only if it has a mask in `defects`, not 0 on the defect; a good one has None there.
        """
        batch = Batch.of(X, masks)
        given = [None] * len(batch) if defects is None else Batch.of(X, defects).masks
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
        self.structures_ = structures_of_codes(summary)
        return self

    def anomaly_scores(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """The highest value of each image's map: the command line's `score`."""
        check_is_fitted(self)
        return np.array(map_samples(score_shard, self._model, Batch.of(X, masks), client, self._control()))

    def anomaly_maps(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Any:
        """A float32 map of each image's size, higher where it is more unusual: a stack for a stack, else a list."""
        check_is_fitted(self)
        batch = Batch.of(X, masks)
        return like_input(map_samples(map_shard, self._model, batch, client, self._control()), batch)

    def decision_function(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """The anomaly score less the threshold: above 0 for a defective image."""
        return self.anomaly_scores(X, masks=masks, client=client) - self.threshold_

    def predict(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """One of `classes_` for each image."""
        defective = self.decision_function(X, masks=masks, client=client) > 0
        verdicts: Array = self.classes_[defective.astype(int)]
        return verdicts

    def score(self, X: Images, y: ArrayLike, *, masks: Images | None = None) -> float:
        """The area under the ROC curve of the images' anomaly scores."""
        scores = self.anomaly_scores(X, masks=masks)
        return float(roc_auc_score(verdicts_of(y, len(scores))[1], scores))

    def save(self, path: Path) -> None:
        """Writes a model file that `load`, the command line and the window read."""
        check_is_fitted(self)
        _core.save_inspector(self._model, os.fsencode(path))
