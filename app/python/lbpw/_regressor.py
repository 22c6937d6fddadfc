from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils.validation import column_or_1d

from lbpw import _core
from lbpw._base import ImageModel, Progress, Seed, experiment_of, preprocessing_of, seed_of, whole
from lbpw._images import Array, Batch, ChannelAxis, Images
from lbpw._shards import Runner, map_samples
from lbpw._structure import structures_of
from lbpw._training import train, weighted

LARGEST_VALUE = 1e30


def to_regress(batch: Batch, y: Any, sample_weight: Any = None) -> Batch:
    """To the core, the samples are of one class, which has the name of the number."""
    if y is None:
        raise ValueError("This requires y to be passed, but the target y is None.")
    column = column_or_1d(y, warn=True)
    try:
        values = column.astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"y must hold a number for each image: {error}.") from None
    if len(values) != len(batch):
        raise ValueError(f"There are {len(batch)} images but {len(values)} values.")
    if not (abs(values) <= LARGEST_VALUE).all():
        raise ValueError("Some values are missing (None or NaN), infinite or too large.")
    name = getattr(y, "name", None)
    names = np.array([name if isinstance(name, str) and name else "value"])
    return weighted(replace(batch, values=values.tolist()), names, np.zeros(len(batch), int), sample_weight, None)


class LBPRegressor(RegressorMixin, ImageModel):  # type: ignore[misc]
    """Predicts a number from each image or clip. With the same settings and seed it is the model of `lbpw train`.

    Structures are learned on the binned target. Kernel ridge regression then chooses its γ, its ridge and a transform
    of the target by validation inside the training set.

    Parameters
    ----------
    method : str
        As on the command line: "auto", "mcmi:bits=10", "glcm" and so on.
    cost, gamma : float, optional
        The largest C (the inverse of the ridge) to try, and a fixed γ. These and `pca` do not apply to "auto".
    pca : int, optional
        Components kept of each histogram.
    landmarks : int, optional
        Keep at most this many training samples (12,000), and learn from the others in linear time.
    resize, tan_triggs, bands, pixel_range, channel_axis, random_state, n_jobs, progress
        As for `LBPClassifier`.

    Attributes
    ----------
    structures_ : list of Structure
    transform_ : {"none", "square root", "logarithm"}
        What it learned of the target. Its answers are always in the target's own unit.
    validation_ : dict
        mae, rmse and r2 on samples held out inside the training set.
    """

    __metadata_request__fit = __metadata_request__score = {"sample_weight": True}

    def __init__(self, method: str = "auto", *, cost: float | None = None, gamma: float | None = None,
                 pca: int | None = None, landmarks: int | None = None, resize: int | tuple[int, int] | None = None,
                 tan_triggs: bool = False, bands: Sequence[int] | None = None,
                 pixel_range: tuple[float, float] | None = None, channel_axis: ChannelAxis = "auto",
                 random_state: Seed = 1, n_jobs: int | None = None, progress: Progress = False) -> None:
        self.method = method
        self.cost = cost
        self.gamma = gamma
        self.pca = pca
        self.landmarks = landmarks
        self.resize = resize
        self.tan_triggs = tan_triggs
        self.bands = bands
        self.pixel_range = pixel_range
        self.channel_axis = channel_axis
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Images, y: ArrayLike, sample_weight: ArrayLike | None = None, *, groups: ArrayLike | None = None,
            masks: Images | None = None, client: Any = None) -> LBPRegressor:
        """Learns from images `X` and their values `y`.

        Samples that share one of `groups` stay together in the validation, so the intervals hold for new groups. With
        a Dask `client`, its workers read and describe the images.
        """
        batch = to_regress(self._training_batch(X, masks, groups), y, sample_weight)
        seed = seed_of(self.random_state)
        settings = experiment_of([self.method], preprocessing_of(self.bands, self.pixel_range, self.resize,
                                                                 self.tan_triggs),
                                 seed, "regress", cost=self.cost, gamma=self.gamma, pca=self.pca,
                                 landmarks=self.landmarks)
        landmarks = whole("landmarks", self.landmarks) or _core.most_landmarks(1)
        return self._adopt(train(settings, batch, landmarks, seed, Runner(client, self._control())))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _adopt(self, model: _core.Model) -> LBPRegressor:
        summary = model.summary()
        self._model = model
        self.structures_ = structures_of(summary, self.channel_axis)
        self.transform_: str = summary["transform"]
        self.validation_: dict[str, float] = summary["validation"]
        return self

    def _estimates(self, X: Images, masks: Images | None, client: Any) -> Array:
        batch = self._new_batch(X, masks)
        return np.array(map_samples(self._model, "estimates", batch, client, self._control()), float)

    def predict(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """The value of each image."""
        return self._estimates(X, masks, client)[:, 0]

    def predict_interval(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """A row of low and high for each image. Nine in ten new samples like the training ones lie between them."""
        return self._estimates(X, masks, client)[:, 1:3]

    def is_familiar(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Array:
        """Whether each image is like the training images. If it is not, its value and interval mean little."""
        return self._estimates(X, masks, client)[:, 3].astype(bool)

    def score(self, X: Images, y: ArrayLike, sample_weight: ArrayLike | None = None, *,
              masks: Images | None = None) -> float:
        """R², the share of the variance of `y` that it explains."""
        return float(r2_score(y, self.predict(X, masks=masks), sample_weight=sample_weight))
