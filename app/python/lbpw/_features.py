from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from lbpw import _core
from lbpw._base import ImageEstimator, Progress, Seed, experiment_of, preprocessing_of, seed_of
from lbpw._images import Array, Batch, ChannelAxis, Images
from lbpw._shards import map_samples
from lbpw._structure import structures_of


class LBPFeatures(TransformerMixin, ImageEstimator):  # type: ignore[misc]
    """Turns images or clips into the vectors that `LBPClassifier` would see, for a learner of your own.

    Most methods learn from the labels, so cross-validate this inside a `Pipeline`.

    Parameters
    ----------
    method, pca, resize, tan_triggs, bands, pixel_range, channel_axis, random_state, n_jobs, progress
        As for `LBPClassifier`.
    sparse : bool
        Return a CSR matrix, which suits long codes.

    Attributes
    ----------
    structures_ : list of Structure
    """

    def __init__(self, method: str = "auto", *, pca: int | None = None, sparse: bool = False,
                 resize: int | tuple[int, int] | None = None, tan_triggs: bool = False,
                 bands: Sequence[int] | None = None, pixel_range: tuple[float, float] | None = None,
                 channel_axis: ChannelAxis = "auto", random_state: Seed = 1, n_jobs: int | None = None,
                 progress: Progress = False) -> None:
        self.method = method
        self.pca = pca
        self.sparse = sparse
        self.resize = resize
        self.tan_triggs = tan_triggs
        self.bands = bands
        self.pixel_range = pixel_range
        self.channel_axis = channel_axis
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Images, y: ArrayLike | None = None, *, groups: ArrayLike | None = None,
            masks: Images | None = None) -> LBPFeatures:
        """Learns the method's structures. A method that learns nothing, such as "lbp", needs no `y`."""
        return self._fit(self._training_batch(X, masks, groups), y)

    def _fit(self, batch: Batch, y: ArrayLike | None) -> LBPFeatures:
        preprocessing = preprocessing_of(self.bands, self.pixel_range, self.resize, self.tan_triggs)
        settings = experiment_of([self.method], preprocessing, seed_of(self.random_state), pca=self.pca)
        if _core.learns(self.method):
            batch = batch.labelled(y)
        self._model = _core.FeatureExtractor.train(settings, batch.samples(), self._control())
        summary = self._model.summary()
        self._name, self._blocks = self.method.split(":")[0], summary["blocks"]
        self.structures_ = structures_of(summary, self.channel_axis)
        return self

    def transform(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Any:
        """A row of float32 for each image. With a Dask `client`, its workers read and describe them."""
        return self._transform(self._new_batch(X, masks), client)

    def _transform(self, batch: Batch, client: Any = None) -> Any:
        vectors = map_samples(self._model, "features", batch, client, self._control())
        rows = [(values, indices if len(indices) else np.arange(len(values), dtype=np.uint32))
                for values, indices in vectors]
        shape = (len(rows), sum(size for _, size in self._blocks))
        if self.sparse:
            starts = np.cumsum([0] + [len(values) for values, _ in rows])
            matrix = csr_matrix((*map(np.concatenate, zip(*rows)), starts), shape=shape)
            matrix.eliminate_zeros()
            return matrix
        features = np.zeros(shape, np.float32)
        for row, (values, indices) in zip(features, rows):
            row[indices] = values
        return features

    def fit_transform(self, X: Images, y: ArrayLike | None = None, *, groups: ArrayLike | None = None,
                      masks: Images | None = None) -> Any:
        """`fit`, then `transform` with the same masks."""
        batch = self._training_batch(X, masks, groups)
        return self._fit(batch, y)._transform(batch)

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Names such as "mcmi_2_17": the method, the block (a histogram or a part of "auto"), and the place in it."""
        check_is_fitted(self)
        names = [f"{self._name}_{block}_{place}" for block, size in self._blocks for place in range(size)]
        return np.array(names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
