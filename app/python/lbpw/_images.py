"""From what users call images and labels to what the extension takes."""
from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import column_or_1d

from lbpw import _core

if TYPE_CHECKING:
    from lbpw._core import Samples, Source

Array = NDArray[Any]
Path = Union[str, "os.PathLike[str]"]
Image = Union[Path, ArrayLike, "Volume"]
Images = Union[Iterable[Image], Array]
ChannelAxis = Union[int, str, None]

ma: Any = np.ma  # It has no type hints.

NATIVE_TYPES = ("uint8", "int8", "uint16", "int16", "int32", "float32", "float64")


@dataclass(frozen=True, eq=False)
class Volume:
    """Marks an array of sections × rows × columns (× bands), a stack's file or a folder of sections as a volume.

    `spacing` is the distance between sections, rows and columns, in that order as in scikit-image, and in `unit`.
    Without it a file gives its own. Without a unit it gives only the proportions.
    """

    data: Any
    spacing: Sequence[float] | None = None
    unit: str = "px"

    def __post_init__(self) -> None:
        if self.spacing is not None and (np.shape(self.spacing) != (3,) or not np.all(np.greater(self.spacing, 0))):
            raise ValueError(f"A spacing is three lengths, of sections, rows and columns, not {self.spacing!r}.")
        if not is_path(self.data) and np.ndim(self.data) not in (3, 4):
            raise ValueError(f"A volume has sections × rows × columns (× bands), not the shape {np.shape(self.data)}.")


def is_path(value: object) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


def is_dask(value: object) -> bool:
    return hasattr(value, "__dask_graph__")


def existing(path: Any) -> bytes:
    """Raises the usual OSError for a file that is not there."""
    os.stat(path)
    return os.fsencode(path)


def swap_red_and_blue(pixels: Array) -> Array:
    """Between RGB(A) and the core's BGR(A). Other numbers of bands keep their order."""
    bands = pixels.shape[2] if pixels.ndim == 3 else 1
    if bands != 3 and (bands != 4 or pixels.dtype != np.uint8):
        return pixels
    swapped = np.array(pixels, order="C")
    swapped[..., 0], swapped[..., 2] = pixels[..., 2], pixels[..., 0]
    return swapped


def native(pixels: Array, name: str) -> Array:
    """The same values in one of the core's types."""
    if pixels.dtype.kind == "b":
        return pixels.astype(np.uint8) * np.uint8(255)
    if pixels.dtype.kind not in "iuf":
        raise TypeError(f"Cannot use {name}. Pixels are real numbers, not {pixels.dtype}.")
    if pixels.dtype.name in NATIVE_TYPES:
        return pixels.astype(pixels.dtype.name, copy=False)
    if pixels.dtype.kind == "f":
        return pixels.astype(np.float32 if pixels.itemsize < 4 else np.float64)
    return pixels.astype(np.int32 if -2**31 <= int(pixels.min()) and int(pixels.max()) < 2**31 else np.float64)


def bands_last(pixels: Any, channel_axis: Any, name: str) -> Any:
    """An array as rows × columns (× bands), or as frames × rows × columns × bands."""
    shape = pixels.shape
    if len(shape) not in (2, 3, 4) or 0 in shape:
        raise ValueError(f"Cannot use {name}, of the shape {shape}. An image has rows × columns (× bands), and a clip "
                         "has frames × rows × columns × bands.")
    if len(shape) == 2:
        return pixels
    if channel_axis is None and len(shape) == 3:
        return pixels[..., None]
    if channel_axis == "auto":
        if shape[-1] <= max(4, min(shape[-3:-1]) // 3):
            return pixels
        if len(shape) == 3 and shape[0] == 1:
            return pixels[0]
        raise ValueError(f"The axes of {name}, of the shape {shape}, are ambiguous. Give channel_axis: 0 if the bands "
                         "come first, -1 if they come last, or None for the frames of a grey clip.")
    if len(shape) == 3 and channel_axis in (1, 3):  # As counted in a stack.
        channel_axis -= 1
    if channel_axis not in range(-len(shape), len(shape)):
        raise ValueError(f"channel_axis={channel_axis!r} is no axis of {name}, of the shape {shape}.")
    if len(shape) == 4 and channel_axis > 0 and shape[channel_axis] > 4 >= shape[channel_axis - 1]:
        raise ValueError(f"channel_axis={channel_axis} is ambiguous for {name}, of the shape {shape}. Count from the "
                         "end, as in -4.")
    return pixels.transpose([*np.delete(range(len(shape)), channel_axis).tolist(), channel_axis % len(shape)])


def marked(mask: Any, name: str, channel_axis: ChannelAxis = -1) -> Array:
    """255 where a mask is not 0: in some band, and in every frame."""
    marks = ma.filled(np.asanyarray(mask), 0) != 0
    if marks.ndim not in (2, 3):
        raise ValueError(f"Cannot use {name}. A mask has rows × columns, not the shape {marks.shape}.")
    marks = np.atleast_3d(bands_last(marks, channel_axis, name)).any(axis=-1)
    return np.ascontiguousarray(native(marks.all(axis=0) if marks.ndim == 3 else marks, name))


def marks_of(mask: Any, name: str) -> Array | None:
    return None if mask is None else _core.read_mask(existing(mask)) if is_path(mask) else marked(mask, name, "auto")


def source_of_volume(volume: Volume, mask: Any, name: str) -> Source:
    sides = volume.spacing
    spacing = "" if sides is None else ",".join(str(float(side)) for side in sides[::-1]) + volume.unit
    mask = mask.data if isinstance(mask, Volume) else mask
    if is_path(volume.data):
        return (*source_of(volume.data, mask, name)[:4], spacing)
    voxels = np.asanyarray(volume.data)
    counted = ~ma.getmaskarray(voxels).reshape(*voxels.shape[:3], -1).any(axis=3) if ma.is_masked(voxels) else None
    if mask is not None and not is_path(mask):
        if np.shape(mask) not in (voxels.shape[:3], voxels.shape[1:3]):
            raise ValueError(f"The mask of {name} has the shape {np.shape(mask)}, and the volume {voxels.shape[:3]}.")
        marks = np.broadcast_to(ma.filled(np.asanyarray(mask), 0) != 0, voxels.shape[:3])
        counted = marks if counted is None else counted & marks
    path, frames, _, mask_file, _ = source_of(np.asarray(voxels), mask if is_path(mask) else None, name,
                                              None if voxels.ndim == 3 else -1)
    return path, frames, None if counted is None else np.ascontiguousarray(native(counted, name)), mask_file, spacing


def source_of(image: Any, mask: Any = None, name: str = "the image", channel_axis: ChannelAxis = -1) -> Source:
    if isinstance(image, Volume):
        return source_of_volume(image, mask, name)
    mask_file = existing(mask) if is_path(mask) else b""
    counted = None if mask is None or mask_file else marked(mask, f"the mask of {name}", channel_axis)
    if is_path(image):
        if counted is not None:
            raise TypeError(f"The mask of the file {image} must be a file too.")
        return existing(image), [], None, mask_file, None
    if getattr(image, "mode", None) in ("P", "PA", "LA", "CMYK", "YCbCr", "HSV"):
        image = image.convert("RGBA" if "A" in image.mode else "RGB")  # As an array, Pillow's would not be colours.
    pixels = bands_last(np.asanyarray(image), -1 if hasattr(image, "getbands") else channel_axis, name)
    if ma.is_masked(pixels):
        hidden = ma.getmaskarray(pixels)
        visible = marked(~(hidden.any(axis=(0, 3)) if hidden.ndim == 4 else np.atleast_3d(hidden).any(axis=2)), name)
        counted = visible if counted is None else counted & visible
    values = native(np.asarray(pixels), name)
    frames = [np.require(swap_red_and_blue(frame), requirements=["C", "A"])
              for frame in (values if values.ndim == 4 else values[None])]
    return name.encode(), frames, counted, mask_file, None


def listed(images: Any, what: str = "images") -> Any:
    """A list, or a NumPy or Dask array, with one image at each index."""
    if is_path(images):
        raise TypeError(f"{what} is a list, not one path. For one file, pass [path].")
    if isinstance(images, Volume):
        raise TypeError(f"{what} is a list, not one volume. Pass [volume].")
    if hasattr(images, "toarray"):
        raise TypeError(f"Sparse {what} are not supported.")
    if hasattr(images, "__array__") and not is_dask(images):
        images = np.asanyarray(images)
    if not hasattr(images, "dtype"):
        return list(images)
    if images.dtype.kind in "OUS":
        return list(np.asarray(images[:, 0] if images.shape[1:] == (1,) else images))
    if images.ndim < 3 or (images.ndim == 3 and images.shape[2] <= 4):
        raise ValueError(f"{what} has the shape {images.shape}, but a stack has samples × rows × columns (× bands). "
                         "For one image, pass [image]; reshape rows of pixels into images.")
    return images


def picked(items: Any, indices: Sequence[int]) -> Any:
    """Only a Dask array stays whole: a list copies no pixels."""
    if items is None:
        return None
    return items[list(indices)] if is_dask(items) else [items[index] for index in indices]


@dataclass(frozen=True)
class Batch:
    """Images with their masks, none of them read yet."""

    images: Any
    masks: Any
    positions: Sequence[int]  # In the caller's list, for messages.
    channel_axis: ChannelAxis
    labels: list[bytes] | None = None
    groups: list[bytes] | None = None
    weights: list[float] | None = None
    label_images: list[Source | None] | None = None
    values: list[float] | None = None

    @staticmethod
    def of(images: Any, masks: Any = None, channel_axis: ChannelAxis = "auto", groups: Any = None) -> Batch:
        images, masks = listed(images), None if masks is None else listed(masks, "masks")
        if len(images) == 0:
            raise ValueError("There are no images; at least one is needed.")
        if masks is not None and len(masks) != len(images):
            raise ValueError(f"There are {len(images)} images but {len(masks)} masks.")
        if channel_axis not in ("auto", None) and getattr(images, "ndim", None) == 3:
            raise ValueError(f"A stack of the shape {images.shape} has no channel_axis. For one image, pass [image].")
        names = None if groups is None else names_of(np.take(*encoded(groups, len(images), "groups")))
        return Batch(images, masks, range(len(images)), channel_axis, groups=names)

    def __len__(self) -> int:
        return len(self.positions)

    def labelled(self, labels: Any) -> Batch:
        return replace(self, labels=names_of(np.take(*encoded(labels, len(self)))))

    def part(self, indices: Sequence[int]) -> Batch:
        return replace(self, **{name: picked(items, indices) for name, items in vars(self).items()
                                if name != "channel_axis"})

    def followed_by(self, other: Batch) -> Batch:
        def items(batch: Batch, name: str) -> list[Any]:
            given = getattr(batch, name)
            return [b"" if name == "groups" else None] * len(batch) if given is None else list(given)
        return replace(self, **{name: items(self, name) + items(other, name) for name in vars(self)
                                if name not in ("channel_axis", "values")})

    def sources(self) -> list[Source]:
        images, masks = (items.compute() if is_dask(items) else items for items in (self.images, self.masks))
        return [source_of(images[index], None if masks is None else masks[index], f"image {position}",
                          self.channel_axis) for index, position in enumerate(self.positions)]

    def samples(self) -> Samples:
        return self.sources(), self.labels, self.groups, self.weights, self.label_images, self.values


def encoded(values: Any, count: int, what: str = "labels") -> tuple[Array, Array]:
    """The distinct values in order, and each sample's index among them."""
    if values is None:
        raise ValueError("This requires y to be passed, but the target y is None.")
    column = column_or_1d(values, warn=True)
    if len(column) != count:
        raise ValueError(f"There are {count} images but {len(column)} {what}.")
    if column.dtype.kind in "fO" and any(value is None or not isinstance(value == value, (bool, np.bool_))
                                         or value != value for value in column):
        raise ValueError(f"Some {what} are missing (None or NaN).")
    if what == "labels" and column.dtype.kind == "f":
        check_classification_targets(column)
    distinct, indices = np.unique(column, return_inverse=True)
    return distinct, indices


def names_of(values: Array) -> list[bytes]:
    """How a model file names these classes or groups."""
    return [value if isinstance(value, bytes) else os.fsencode(str(value)) for value in values]


def like_input(results: list[Array], batch: Batch) -> Any:
    """A stack for a stack, and otherwise a list."""
    if isinstance(batch.images, list):
        return results
    return ma.stack(results) if any(ma.isMaskedArray(one) for one in results) else np.stack(results)
