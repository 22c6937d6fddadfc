from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from lbpw import _core
from lbpw._base import ImageModel, Progress, Seed, experiment_of, preprocessing_of, seed_of
from lbpw._chunks import OUTSIDE, in_classes, segmented_lazily
from lbpw._images import (Array, Batch, ChannelAxis, Images, Volume, bands_last, existing, is_path, like_input, ma,
                          source_of)
from lbpw._shards import map_samples
from lbpw._structure import structures_of

if TYPE_CHECKING:
    from lbpw._core import Source


class Labels(NamedTuple):
    values: Array  # Of (frames ×) rows × columns (× 3 for RGB).
    labelled: Array  # The same without the colours.

    @property
    def in_colour(self) -> bool:
        return self.values.ndim > self.labelled.ndim


def read_labels(file: Any, scribbles: bool, source: Source) -> Array:
    frames = _core.read_labels(existing(file), scribbles, source)
    known = [frame for frame in frames if frame is not None]
    if not known:
        raise ValueError(f"Cannot use {file}. It has no labels.")
    if any(frame.ndim == 3 for frame in known):
        frames = [None if frame is None else np.atleast_3d(frame)[..., ::-1] * np.ones(3, int) for frame in frames]
    blank = np.full(max((frame.shape for frame in known), key=len), -1, np.int32)
    return np.stack([blank if frame is None else frame for frame in frames])


def labels_of(given: Any, scribbles: bool, source: Source) -> Labels:
    """The values or RGB colours of a label image, or of a stack of them."""
    given = given.data if isinstance(given, Volume) else given
    values = read_labels(given, scribbles, source) if is_path(given) else np.asanyarray(given)
    values = values[0] if values.ndim > 2 and len(values) == 1 else values
    of_stack = len(source[1]) > 1 or source[4] is not None
    has_bands = values.ndim > 2 and values.shape[-1] in (1, 3)
    if values.ndim == 2 or (of_stack and values.ndim == 3) or ((of_stack or not source[1]) and not has_bands):
        values = values[..., None]
    if values.ndim not in (3, 4, 5) or values.shape[-1] not in (1, 3) or values.dtype.kind not in "biuf":
        raise ValueError("Labels are numbers of (sections ×) rows × columns (× 3 for RGB), "
                         f"not {values.dtype} of {np.shape(given)}.")
    values = values.reshape(-1, *values.shape[2:]) if values.ndim == 5 else values
    bands = np.asarray(values)
    missing = ma.getmaskarray(values) | (bands == -1) | np.isnan(bands)
    labelled = ~missing.any(axis=-1) & (bands.any(axis=-1) if scribbles else True)
    return Labels(bands[..., 0] if bands.shape[-1] == 1 else bands, labelled)


def all_labels_of(y: Any, batch: Batch, scribbles: bool) -> list[Labels]:
    given = Batch.of(y).images
    if len(given) != len(batch):
        raise ValueError(f"There are {len(batch)} images but {len(given)} label images.")
    return [labels_of(one, scribbles, batch.part([index]).sources()[0]) for index, one in enumerate(given)]


def to_segment(batch: Batch, labels: list[Labels]) -> Batch:
    def source(values: Array, labelled: Array) -> Source:
        values = values.astype(np.uint8) if values.dtype == bool else values
        return source_of(Volume(values) if labelled.ndim == 3 else values, labelled)
    return replace(batch, label_images=[source(*one) for one in labels])


def packed(values: Array, in_colour: bool) -> Any:
    """One number for each value or colour."""
    keys: Array = values.astype(np.int64)
    return keys.dot([1 << 16, 1 << 8, 1]) if in_colour else keys


class LBPSegmenter(ImageModel):
    """Gives every pixel or voxel a class, after learning from label images or from a few strokes.

    Parameters
    ----------
    method : str
        "auto", a selector such as "mcmi:bits=5", "fixed" or "filters".
    scribbles : bool
        Whether 0, or black, means unlabelled. Otherwise it is a class.
    bands, pixel_range, channel_axis, random_state, n_jobs, progress
        As for `LBPClassifier`.

    Attributes
    ----------
    classes_ : ndarray
        The labels' values, or a row of RGB for each of their colours.
    structures_ : list of Structure
        Those that it uses; none where filters alone decide.
    plan_ : str
        Its steps, in words.
    """

    def __init__(self, method: str = "auto", *, scribbles: bool = False, bands: Sequence[int] | None = None,
                 pixel_range: tuple[float, float] | None = None, channel_axis: ChannelAxis = "auto",
                 random_state: Seed = 1, n_jobs: int | None = None, progress: Progress = False) -> None:
        self.method = method
        self.scribbles = scribbles
        self.bands = bands
        self.pixel_range = pixel_range
        self.channel_axis = channel_axis
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Images, y: Images, *, groups: ArrayLike | None = None,
            masks: Images | None = None) -> LBPSegmenter:
        """Learns from images `X` and a label image for each: values from 0 to 65535, or RGB colours.

        A label of -1 or NaN, or a masked one, is unlabelled. Only the pixels where `masks` are not 0 count.
        The labels of a `Volume` or a time-lapse series have sections × rows × columns; most sections may be unlabelled.
        """
        batch = self._training_batch(X, masks, groups)
        given = Batch.of(y).images
        self._protect([one.data if isinstance(one, Volume) else one for one in given])
        labels = all_labels_of(given, batch, self.scribbles)
        settings = experiment_of([self.method], preprocessing_of(self.bands, self.pixel_range),
                                 seed_of(self.random_state), "segment", scribbles=bool(self.scribbles))
        model = _core.Model.train(settings, to_segment(batch, labels).samples(), self._control())
        return self._adopt(model, np.result_type(*{values.dtype for values, _ in labels}),
                           any(one.in_colour for one in labels))

    def _adopt(self, model: _core.Model, dtype: Any = None, as_colours: bool = False) -> LBPSegmenter:
        summary = model.summary()
        classes, colours = np.array(summary["classes"]).T
        if summary["in_colour"]:
            classes = (colours[:, None] >> np.array([16, 8, 0])) & 255
        elif as_colours:
            classes = np.stack([classes] * 3, axis=1)
        self._model = model
        self.classes_ = classes.astype(np.min_scalar_type(classes.max()) if dtype is None else dtype)
        self.structures_ = structures_of(summary, self.channel_axis)
        self.plan_: str = summary["plan"]
        return self

    def predict(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Any:
        """A label image for each image: a stack for a stack, else a list. Pixels that do not count are masked."""
        batch = self._new_batch(X, masks)
        labels = map_samples(self._model, "segment", batch, client, self._control())
        return like_input([in_classes(indices, self.classes_) for indices in labels], batch)

    def predict_proba(self, X: Images, *, masks: Images | None = None, client: Any = None) -> Any:
        """For each image, probabilities of (sections ×) rows × columns × `classes_`; 0 where nothing counts."""
        batch = self._new_batch(X, masks)
        return like_input(map_samples(self._model, "probabilities", batch, client, self._control()), batch)

    def shares(self, X: Images, *, masks: Images | None = None) -> list[Array]:
        """For each image, volume or time-lapse series, the shares of times × `classes_`. It keeps no map."""
        sources = self._new_batch(X, masks).sources()
        return [np.array(one) for one in _core.shares(self._model, sources, self._control())]

    def measure(self, X: Images, *, masks: Images | None = None, classes: Sequence[Any] | None = None,
                pixel_size: str | None = None, min_area: float | str = 0, fill_holes: bool = False,
                split_touching: bool = False) -> dict[str, Array]:
        """A row for each connected object of `classes` (all), as columns that `pandas.DataFrame` takes.

        They are those of `lbpw predict --objects`, with the index `image` for `path`, and "#rrggbb" for a class that
        is a colour. `pixel_size`, such as "0.5um", replaces what the files say; `min_area` is in pixels, or "2um2".
        In a volume, objects are connected in three dimensions, and `min_area` is in voxels, or "5um3".
        """
        batch = self._new_batch(X, masks)
        wanted = [] if classes is None else [self._index_of(one) for one in classes]
        table = _core.objects(self._model, batch.sources(), None if pixel_size is None else str(pixel_size),
                              str(min_area), fill_holes, split_touching, wanted, self._control())
        image = np.repeat(np.arange(len(batch)), table["image"])
        names = self.classes_
        if names.ndim == 2:
            names = np.array([f"#{colour:06x}" for colour in packed(names, True)])
        return {**table, "image": image, "class": names[table["class"]], "unit": np.array(table["unit"])[image],
                "touches_border": table["touches_border"] != 0}

    def _index_of(self, value: Any) -> int:
        for index, own in enumerate(self.classes_):
            if np.array_equal(own, value):
                return index
        raise ValueError(f"There is no class {value!r} among {self.classes_.tolist()}.")

    def predict_chunks(self, image: Any) -> Any:
        """What `predict` gives for one Dask array, lazily and chunk by chunk."""
        check_is_fitted(self)
        image = bands_last(image, self.channel_axis, "the image")
        if image.ndim > 3:
            raise ValueError(f"An image has rows × columns (× bands), not the shape {image.shape}.")
        return segmented_lazily(self._model, self.classes_, image, (None, self._control()[1]))

    def score(self, X: Images, y: Images, *, masks: Images | None = None) -> float:
        """The mean intersection over union of the classes in `y`, over all labelled pixels, as `lbpw` has it."""
        found = self.predict(X, masks=masks)
        truths, answers = [], []
        in_colour = self.classes_.ndim == 2
        for answer, (values, labelled) in zip(found, all_labels_of(y, self._new_batch(X, masks), self.scribbles)):
            if answer.ndim == 4 + in_colour:
                answer = answer.reshape(-1, *answer.shape[2:])
            if answer.shape != values.shape:
                raise ValueError(f"Labels of the shape {values.shape} do not fit an answer of {answer.shape}.")
            hidden = ma.getmaskarray(answer)
            counted = labelled & ~(hidden[..., 0] if in_colour else hidden)
            truths.append(packed(np.nan_to_num(values[counted]), in_colour))
            answers.append(packed(np.asarray(answer)[counted], in_colour))
        classes, indices = np.unique(np.concatenate(truths + answers), return_inverse=True)
        if not 0 < len(classes) <= OUTSIDE:
            raise ValueError(f"The labels and the answers must have 1 to {OUTSIDE} classes, not {len(classes)}.")
        return _core.mean_iou(*indices.astype(np.uint8).reshape(2, 1, -1))
