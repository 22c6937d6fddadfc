from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.metrics import jaccard_score
from sklearn.utils.validation import check_is_fitted

from lbpw import _core
from lbpw._base import ImageEstimator, Progress, Seed, pixel_settings_of
from lbpw._images import Array, Batch, Images, Path, existing, is_path, like_input, ma, source_of
from lbpw._shards import map_samples
from lbpw._structure import structures_of_codes

if TYPE_CHECKING:
    from lbpw._core import Control

OUTSIDE = 255  # The core's label of a pixel that does not count.


def labels_of(given: Any, scribbles: bool) -> tuple[Array, Array]:
    """A label image's values or RGB colours, and where it has a label."""
    if is_path(given):
        values = _core.read_labels(existing(given), scribbles)
        values = values[..., ::-1] if values.ndim == 3 else values
    else:
        values = np.asanyarray(given)
    if values.ndim not in (2, 3) or values.shape[2:] not in ((), (1,), (3,)) or values.dtype.kind not in "biuf":
        raise ValueError(f"Labels are numbers of rows × columns (× 3 for RGB), not {values.dtype} of {values.shape}.")
    bands = np.atleast_3d(np.asarray(values))
    missing = np.atleast_3d(ma.getmaskarray(values)) | (bands == -1) | np.isnan(bands)
    labelled = ~missing.any(axis=2) & (bands.any(axis=2) if scribbles else True)
    return bands[..., 0] if bands.shape[2] == 1 else bands, labelled


def packed(values: Array) -> Any:
    """One number for each value or colour."""
    keys: Array = values.astype(np.int64)
    return keys.dot([1 << 16, 1 << 8, 1]) if keys.ndim == 3 else keys


def segment_shard(model: _core.Segmenter, batch: Batch, control: Control) -> list[Array]:
    return [model.segment(source, control) for source in batch.sources()]


def rate_shard(model: _core.Segmenter, batch: Batch, control: Control) -> list[Array]:
    return [model.probabilities(source, control) for source in batch.sources()]


def in_classes(indices: Array, classes: Array) -> Array:
    outside = indices == OUTSIDE
    values: Array = classes[np.where(outside, 0, indices)]
    if not outside.any():
        return values
    values = ma.masked_array(values, outside if values.ndim == 2 else np.dstack([outside] * 3))
    return values


def segment_chunk(model: _core.Segmenter, classes: Array, pixels: Array, core: tuple[slice, slice],
                  control: Control) -> Array:
    if not (np.isfinite(np.asarray(pixels)) & ~ma.getmaskarray(pixels))[core].any():
        return in_classes(np.full(pixels[core].shape[:2], OUTSIDE), classes)
    return in_classes(model.segment(source_of(pixels, name="a chunk"), control)[core], classes)


class LBPSegmenter(ImageEstimator):
    """Gives every pixel a class, after learning from label images or from a few strokes.

    Parameters
    ----------
    method : str
        "auto", a selector such as "mcmi:bits=5", "fixed" or "filters".
    scribbles : bool
        Whether 0, or black, means unlabelled. Otherwise it is a class.
    bands, pixel_range, random_state, n_jobs, progress
        As for `LBPClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels' values, or a row of RGB for each of their colours.
    structures_ : list of Structure
    plan_ : str
        The steps that validation chose.
    """

    def __init__(self, method: str = "auto", *, scribbles: bool = False, bands: Sequence[int] | None = None,
                 pixel_range: tuple[float, float] | None = None, random_state: Seed = 1, n_jobs: int | None = None,
                 progress: Progress = False) -> None:
        self.method = method
        self.scribbles = scribbles
        self.bands = bands
        self.pixel_range = pixel_range
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def _labels(self, y: Images, count: int) -> list[tuple[Array, Array]]:
        given = Batch.of(y).images
        if len(given) != count:
            raise ValueError(f"There are {count} images but {len(given)} label images.")
        return [labels_of(one, self.scribbles) for one in given]

    def fit(self, X: Images, y: Images, *, masks: Images | None = None) -> LBPSegmenter:
        """Learns from images `X` and a label image for each: values from 0 to 65535, or RGB colours.

        A label of -1 or NaN, or a masked one, is unlabelled. Only the pixels where `masks` are not 0 count.
        """
        batch = Batch.of(X, masks)
        labels = self._labels(y, len(batch))
        settings = pixel_settings_of(self.method, self.bands, self.pixel_range, self.random_state)
        label_sources = [source_of(values.astype(np.uint8) if values.dtype == bool else values, labelled)
                         for values, labelled in labels]
        model = _core.Segmenter.train(settings, batch.sources(), list(label_sources), bool(self.scribbles),
                                      self._control())
        return self._adopt(model, np.result_type(*{values.dtype for values, _ in labels}),
                           any(values.ndim == 3 for values, _ in labels))

    def _adopt(self, model: _core.Segmenter, dtype: Any = None, as_colours: bool = False) -> LBPSegmenter:
        summary = model.summary()
        classes, colours = np.array(summary["classes"]).T
        if summary["in_colour"]:
            classes = (colours[:, None] >> np.array([16, 8, 0])) & 255
        elif as_colours:
            classes = np.stack([classes] * 3, axis=1)
        self._model = model
        self.classes_: Array = classes.astype(np.min_scalar_type(classes.max()) if dtype is None else dtype)
        self.structures_ = structures_of_codes(summary)
        self.plan_: str = summary["plan"]
        return self

    def predict(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Any:
        """A label image for each image: a stack for a stack, else a list. Pixels that do not count are masked."""
        check_is_fitted(self)
        batch = Batch.of(X, masks)
        labels = map_samples(segment_shard, self._model, batch, client, self._control())
        return like_input([in_classes(indices, self.classes_) for indices in labels], batch)

    def predict_proba(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Any:
        """For each image, probabilities of rows × columns × `classes_`; all 0 where a pixel does not count."""
        check_is_fitted(self)
        batch = Batch.of(X, masks)
        return like_input(map_samples(rate_shard, self._model, batch, client, self._control()), batch)

    def predict_chunks(self, image: Any) -> Any:
        """Segments one Dask array of rows × columns (× bands) lazily, chunk by chunk and without seams."""
        from dask.array.core import block, from_delayed
        from dask.delayed import delayed

        check_is_fitted(self)
        if image.ndim not in (2, 3):
            raise ValueError(f"An image has rows × columns (× bands), not the shape {image.shape}.")
        summary = self._model.summary()
        reach, grid = summary["reach"], summary["grid"]

        def spans(axis: int) -> list[tuple[slice, slice]]:
            """What each chunk reads, which starts on the grid of the coarsest features, and its own part of that."""
            edges = np.cumsum([0, *image.chunks[axis]]).tolist()
            firsts = [max(0, start - reach) // grid * grid for start in edges]
            return [(slice(first, stop + reach + grid), slice(start - first, stop - first))
                    for first, start, stop in zip(firsts, edges, edges[1:]) if stop > start]

        model, colours = delayed(self._model, pure=False, traverse=False), self.classes_.shape[1:]

        def chunk(rows: tuple[slice, slice], columns: tuple[slice, slice]) -> Any:
            core = rows[1], columns[1]
            labels = delayed(segment_chunk, pure=False)(model, self.classes_, image[rows[0], columns[0]], core,
                                                        (None, self._control()[1]))
            lazy = from_delayed(labels, tuple(part.stop - part.start for part in core) + colours, self.classes_.dtype)
            return [lazy] if colours else lazy
        return block([[chunk(rows, columns) for columns in spans(1)] for rows in spans(0)])

    def score(self, X: Images, y: Images, *, masks: Images | None = None) -> float:
        """The mean intersection over union of the classes, over all labelled pixels."""
        found = self.predict(X, masks=masks)
        truths, answers = [], []
        for answer, (values, labelled) in zip(found, self._labels(y, len(found))):
            if answer.shape != values.shape:
                raise ValueError(f"Labels of the shape {values.shape} do not fit an answer of {answer.shape}.")
            counted = labelled & ~np.atleast_3d(ma.getmaskarray(answer))[..., 0]
            truths.append(packed(np.nan_to_num(values))[counted])
            answers.append(packed(np.asarray(answer))[counted])
        return float(jaccard_score(np.concatenate(truths), np.concatenate(answers), average="macro"))

    def save(self, path: Path) -> None:
        """Writes a model file that `load`, the command line and the window read."""
        check_is_fitted(self)
        _core.save_segmenter(self._model, os.fsencode(path))
