"""Segments a Dask array chunk by chunk, with all that depends on the whole image decided once."""
from __future__ import annotations

import math
import sys
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from lbpw import _core
from lbpw._base import LBPWarning, holding_warnings
from lbpw._images import Array, ma, source_of

if TYPE_CHECKING:
    from lbpw._core import Control

OUTSIDE = 255  # The core's label of a pixel that does not count.
SURVEY_SIDE = 256


def in_classes(indices: Array, classes: Array) -> Array:
    outside = indices == OUTSIDE
    values: Array = classes[np.where(outside, 0, indices)]
    if not outside.any():
        return values
    values = ma.masked_array(values, outside if classes.ndim == 1 else np.stack([outside] * 3, axis=-1))
    return values


def counted(pixels: Array) -> Any:
    return np.atleast_3d(np.isfinite(np.asarray(pixels)) & ~ma.getmaskarray(pixels)).all(axis=2)


def some_pixels(chunk: Array, stride: int) -> Array:
    """Evenly spread ones, and the brightest, which a sparse image would hide. A row for each."""
    pixels: Array = np.atleast_3d(np.asarray(chunk))[counted(chunk)]
    return np.vstack([pixels[::stride], pixels[[pixels.sum(axis=1).argmax()]]]) if len(pixels) else pixels


def survey(model: _core.Model, parts: list[Array], control: Control) -> tuple[_core.Model, str]:
    """The model on the whole image's grey scale, and what the fourth of four bytes is in that image."""
    pixels = np.vstack(parts)
    if len(pixels) == 0:
        raise ValueError("Cannot use the image. None of its pixels counts.")
    rows = max(SURVEY_SIDE, math.ceil(len(pixels) / SURVEY_SIDE))
    with holding_warnings() as messages:
        fixed, alpha = model.on_scale_of(source_of(np.resize(pixels, (rows, SURVEY_SIDE, pixels.shape[1]))), control)
    for message in messages:  # A worker's own `warn` passes it on to the clients.
        getattr(sys.modules.get("distributed"), "warn", warnings.warn)(message, LBPWarning)
    if pixels.shape[1] != 4 or pixels.dtype != np.uint8:
        return fixed, ""
    return fixed, "unused" if alpha and not pixels[:, 3].any() else "alpha" if alpha else "band"


def segment_chunk(surveyed: tuple[_core.Model, str], classes: Array, pixels: Array, core: tuple[slice, slice],
                  control: Control) -> Array:
    model, fourth = surveyed
    if fourth == "band":  # Only a byte can be taken for alpha.
        pixels = pixels.astype(np.uint16)
    elif fourth == "alpha":
        pixels = ma.masked_array(pixels[..., :3], np.dstack([pixels[..., 3] == 0] * 3))
    if not counted(pixels)[core].any():
        return in_classes(np.full(pixels[core].shape[:2], OUTSIDE), classes)
    return in_classes(model.segment([source_of(pixels, name="a chunk")], control)[0][core], classes)


def segmented_lazily(model: _core.Model, classes: Array, image: Any, control: Control) -> Any:
    from dask.array.core import block, from_delayed
    from dask.delayed import delayed
    from dask.graph_manipulation import bind

    summary = model.summary()
    reach, grid, colours = summary["reach"], summary["grid"], classes.shape[1:]
    image = image.rechunk({2: -1}) if image.ndim == 3 else image
    stride = max(1, image.shape[0] * image.shape[1] // SURVEY_SIDE**2) | 1
    parts = [delayed(some_pixels, pure=False)(chunk, stride) for chunk in image.to_delayed().flat]
    surveyed = delayed(survey, pure=False)(delayed(model, pure=False, traverse=False), parts, control)
    image = bind(image, surveyed)  # It is read again after the survey, and not held until then.

    def spans(axis: int) -> list[tuple[slice, slice]]:
        """What each chunk reads, which starts on the grid of the coarsest features, and its own part of that."""
        edges = np.cumsum([0, *image.chunks[axis]]).tolist()
        firsts = [max(0, start - reach) // grid * grid for start in edges]
        return [(slice(first, stop + reach + grid), slice(start - first, stop - first))
                for first, start, stop in zip(firsts, edges, edges[1:]) if stop > start]

    def chunk(rows: tuple[slice, slice], columns: tuple[slice, slice]) -> Any:
        core = rows[1], columns[1]
        labels = delayed(segment_chunk, pure=False)(surveyed, classes, image[rows[0], columns[0]], core, control)
        lazy = from_delayed(labels, tuple(part.stop - part.start for part in core) + colours, classes.dtype)
        return [lazy] if colours else lazy
    return block([[chunk(rows, columns) for columns in spans(1)] for rows in spans(0)])
