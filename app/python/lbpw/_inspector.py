from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin
from sklearn.metrics import roc_auc_score

from lbpw import _core
from lbpw._base import ImageModel, Progress, Seed, experiment_of, preprocessing_of, seed_of, warn
from lbpw._images import Array, Batch, ChannelAxis, Image, Images, encoded, like_input, listed, marks_of, source_of
from lbpw._shards import map_samples
from lbpw._structure import structures_of


class Answer(NamedTuple):
    rejected: bool
    score: float
    reason: str
    defects: list[dict[str, Any]]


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


def to_inspect(batch: Batch, y: Any, defects: Any) -> tuple[Batch, Array]:
    """The images with their kinds and the masks of their defects, and the two answers."""
    given = [None] * len(batch) if defects is None else Batch.of(batch.images, defects).masks
    marks = [None if mask is None else source_of(marks_of(mask, "a mask of defects")) for mask in given]
    batch = replace(batch, label_images=marks)
    if y is None:
        return batch, np.array(["defective", "good"])
    answers, defective = verdicts_of(y, len(batch))
    kinds = np.ravel(y).astype(str) if answers.dtype.kind == "U" else np.where(defective, "defective", "good")
    return batch.labelled(kinds), answers


class LBPInspector(ClassifierMixin, ImageModel):  # type: ignore[misc]
    """Finds defects in a surface, after learning from good images alone.

    Parameters
    ----------
    method : str
        As for `LBPSegmenter`.
    false_alarm_rate : float
        The share of good images that may be called defective.
    min_area : float or str, optional
        Smaller defects are ignored: pixels, or a text such as "0.2mm2".
    pixel_size : str, optional
        Such as "50um", in place of what the files say.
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
                 min_area: float | str | None = None, pixel_size: str | None = None,
                 bands: Sequence[int] | None = None, pixel_range: tuple[float, float] | None = None,
                 channel_axis: ChannelAxis = "auto", random_state: Seed = 1, n_jobs: int | None = None,
                 progress: Progress = False) -> None:
        self.method = method
        self.false_alarm_rate = false_alarm_rate
        self.region = region
        self.min_area = min_area
        self.pixel_size = pixel_size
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
        defects = None if defects is None else listed(defects, "masks")
        self._protect(defects)
        batch, classes = to_inspect(batch, y, defects)
        settings = experiment_of([self.method], preprocessing_of(self.bands, self.pixel_range),
                                 seed_of(self.random_state), "inspect", region=self.region,
                                 false_alarm_rate=float(self.false_alarm_rate), pixel_size=self.pixel_size,
                                 min_area=None if self.min_area is None else str(self.min_area))
        return self._adopt(_core.Model.train(settings, batch.samples(), self._control()), classes)

    def _adopt(self, model: _core.Model, classes: Array) -> LBPInspector:
        summary = model.summary()
        self._model = model
        self.classes_ = classes
        self.threshold_: float = summary["threshold"]
        self.structures_ = structures_of(summary, self.channel_axis)
        return self

    def _answers(self, X: Images, masks: Images | None, client: Any, warning: bool = True) -> list[Answer]:
        batch = self._new_batch(X, masks)
        answers = [Answer(*row) for row in map_samples(self._stored(), "verdicts", batch, client, self._control())]
        invalid = [index for index, one in enumerate(answers) if one.reason]
        if invalid and warning:
            warn(f"{len(invalid)} of {len(answers)} images are invalid; see is_valid. "
                 f"Image {invalid[0]}: {answers[invalid[0]].reason}")
        return answers

    def is_valid(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """False for each image that is too dark, saturated or blurred, or of another depth or size, to be judged."""
        return np.array([not one.reason for one in self._answers(X, masks, client, warning=False)])

    def find_defects(self, X: Images, *, masks: Images | None = None, client: Any = None) -> list[list[dict[str, Any]]]:
        """Each image's defects, with the command line's area, physical_area, length, score, box and outline."""
        return [one.defects for one in self._answers(X, masks, client)]

    def anomaly_scores(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """The highest value of each image's map: the command line's `score`. An invalid image's means nothing."""
        return np.array([one.score for one in self._answers(X, masks, client)])

    def anomaly_maps(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Any:
        """A float32 map of each image's size, higher where it is more unusual: a stack for a stack, else a list."""
        batch = self._new_batch(X, masks)
        return like_input(map_samples(self._model, "maps", batch, client, self._control()), batch)

    def decision_function(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """How far each anomaly score lies from the threshold. As in scikit-learn, it is above 0 for `classes_[1]`.

        It agrees with `predict`: an invalid image lies on the side of defects, and one whose defects are too small does
        not.
        """
        answers = self._answers(X, masks, client)
        excess = np.nan_to_num([one.score - self.threshold_ for one in answers], nan=1)
        excess = np.where([one.rejected for one in answers], 1, -1) * np.abs(excess)
        return -excess if good_index(self.classes_) else excess

    def predict(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """One of `classes_` for each image. An invalid one is "invalid" among texts, and a defect among numbers."""
        answers = self._answers(X, masks, client)
        verdicts: Array = self.classes_[[one.rejected ^ good_index(self.classes_) for one in answers]]
        if self.classes_.dtype.kind == "U":
            verdicts[[bool(one.reason) for one in answers]] = "invalid"
        return verdicts

    def score(self, X: Images, y: ArrayLike, *, masks: Images | None = None) -> float:
        """The area under the ROC curve of the images' anomaly scores."""
        scores = self.anomaly_scores(X, masks=masks)
        return float(roc_auc_score(verdicts_of(y, len(scores))[1], scores))

    def _stored(self) -> _core.Model:
        if not np.isfinite(self.threshold_):
            raise ValueError(f"threshold_ must be finite, not {self.threshold_}.")
        return self._model.with_threshold(self.threshold_)
