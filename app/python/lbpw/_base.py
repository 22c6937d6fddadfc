"""What all estimators share: their settings in the core's spelling, progress and warnings."""
from __future__ import annotations

import json
import numbers
import operator
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, Union

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from lbpw import _core
from lbpw._images import Array, Batch, ChannelAxis, Image, Images, Path, existing, is_path, marks_of

if TYPE_CHECKING:
    from lbpw._core import Control, Settings

Progress = Union[bool, Callable[[str, float], object]]
Seed = Union[int, np.random.RandomState, None]

CORES = os.cpu_count() or 1

held_warnings: ContextVar[list[str] | None] = ContextVar("held_warnings", default=None)


class LBPWarning(UserWarning):
    """Something about the data or the settings that does not stop the work."""


@contextmanager
def holding_warnings() -> Iterator[list[str]]:
    """Lists this thread's warnings, for a caller in another process."""
    messages: list[str] = []
    earlier = held_warnings.set(messages)
    try:
        yield messages
    finally:
        held_warnings.reset(earlier)


def warn(message: str) -> None:
    """Warns at the caller's line, outside this package."""
    if (held := held_warnings.get()) is not None:
        return held.append(message)
    level, frame = 1, sys._getframe()
    while frame.f_back is not None and frame.f_globals.get("__name__", "").startswith("lbpw."):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, LBPWarning, stacklevel=level)


def print_progress(stage: str, fraction: float) -> None:
    print(f"\r{fraction:4.0%} {stage:<60}", end="\n" if fraction == 1 else "", file=sys.stderr, flush=True)


def control_of(progress: Progress = False, n_jobs: int | None = None) -> Control:
    if n_jobs == 0:
        raise ValueError("n_jobs is a number of threads, or None or -1 for one a core; not 0.")
    threads = 0 if n_jobs in (None, -1) else operator.index(n_jobs or 0)
    listener = progress if callable(progress) else print_progress if progress else None
    return listener, min(threads, CORES) if threads >= 0 else max(1, CORES + 1 + threads)


def seed_of(random_state: Seed) -> int:
    if not isinstance(random_state, numbers.Integral):
        return int(check_random_state(random_state).randint(2**31 - 1))
    if not 0 <= int(random_state) < 2**64:
        raise ValueError(f"random_state must be from 0 to 2**64 - 1, not {random_state}.")
    return int(random_state)


def whole(name: str, value: Any) -> int | None:
    if value is not None and not (isinstance(value, numbers.Integral) and 0 < int(value) < 2**31):
        raise ValueError(f"{name} must be a whole number above 0, not {value!r}.")
    return None if value is None else int(value)


def preprocessing_of(bands: Sequence[int] | None, pixel_range: tuple[float, float] | None,
                     resize: int | tuple[int, int] | None = None, tan_triggs: bool = False) -> dict[str, Any]:
    settings: dict[str, Any] = {"tan_triggs": bool(tan_triggs)}
    if bands is not None:
        settings["bands"] = [whole("Each of bands, counted from 1,", band) for band in bands]
    if pixel_range is not None:
        black, white = pixel_range
        settings["pixel_range"] = [float(black), float(white)]
    if isinstance(resize, (tuple, list)):
        rows, columns = resize
        settings["size"] = [whole("resize", columns), whole("resize", rows)]
    elif resize is not None:
        settings["shortest_side"] = whole("resize", resize)
    return settings


def parameters_of(preprocessing: dict[str, Any]) -> dict[str, Any]:
    """The inverse of `preprocessing_of`, without what is at its default."""
    parameters = {name: tuple(preprocessing[name]) for name in ("bands", "pixel_range") if name in preprocessing}
    if "size" in preprocessing:
        parameters["resize"] = tuple(reversed(preprocessing["size"]))
    scalars = {"resize": preprocessing.get("shortest_side"), "tan_triggs": preprocessing["tan_triggs"]}
    return {**parameters, **{name: value for name, value in scalars.items() if value}}


def experiment_of(methods: Sequence[str] | None, preprocessing: dict[str, Any], seed: int, task: str = "classify", *,
                  classifier: str | None = None, cost: float | None = None, gamma: float | None = None,
                  pca: int | None = None, neighbours: int | None = None, search: bool = False,
                  landmarks: int | None = None, region: Image | None = None, **more: Any) -> Settings:
    """What is None keeps the command line's default."""
    if methods is not None and not all(isinstance(method, str) for method in methods):
        raise ValueError(f"A method is a text such as 'auto' or 'mcmi:bits=8', not {methods[0]!r}.")
    chosen = {"kind": classifier, "cost": None if cost is None else float(cost),
              "gamma": None if gamma is None else float(gamma), "pca": whole("pca", pca),
              "neighbours": whole("neighbours", neighbours), "search": True if search else None}
    chosen = {name: value for name, value in chosen.items() if value is not None}
    if chosen and methods is not None and not any(_core.takes_classifier(method) for method in methods):
        name = next(iter(chosen)).replace("kind", "classifier")
        raise ValueError(f"{name} does not apply to auto, which chooses its own classifier. "
                         "Name another method, such as method='mcmi'.")
    if landmarks is not None:
        chosen["landmarks"] = whole("landmarks", landmarks)
    given = {"task": task, "methods": None if methods is None else list(methods), "preprocessing": preprocessing,
             "classifier": chosen, "seed": seed, "region": os.fsdecode(existing(region)) if is_path(region) else None,
             **more}
    text = json.dumps({name: value for name, value in given.items() if value is not None}, allow_nan=False,
                      ensure_ascii=False)
    return text, None if is_path(region) else marks_of(region, "the region")


class ImageEstimator(BaseEstimator):  # type: ignore[misc]
    """Tells scikit-learn that the samples are images or paths, and what goes with them into each fold."""

    __metadata_request__fit = __metadata_request__partial_fit = {"masks": True, "groups": True}
    __metadata_request__predict = __metadata_request__predict_proba = {"masks": True}
    __metadata_request__decision_function = __metadata_request__transform = __metadata_request__score = {"masks": True}

    channel_axis: ChannelAxis
    progress: Progress
    n_jobs: int | None
    _had_masks = False
    _training_files: Sequence[tuple[str, Any]] = ()  # Each with the folder that it is relative to.

    def _control(self) -> Control:
        return control_of(self.progress, self.n_jobs)

    def _training_batch(self, X: Images, masks: Images | None, groups: Any, adds: bool = False) -> Batch:
        batch = Batch.of(X, masks, self.channel_axis, groups)
        self._had_masks, self._training_files = masks is not None, self._training_files if adds else ()
        self._protect(batch.images, batch.masks)
        return batch

    def _protect(self, *lists: Any) -> None:
        here = os.getcwd()
        files = [(here, one) for items in lists if isinstance(items, list) for one in items if is_path(one)]
        self._training_files = [*self._training_files, *files]

    def _new_batch(self, X: Images, masks: Images | None) -> Batch:
        check_is_fitted(self)
        batch = Batch.of(X, masks, self.channel_axis)
        if self._had_masks and masks is None and not any(hasattr(one, "mask") for one in batch.images[:1]):
            warn("It was trained with masks, and these images have none. Cross-validation passes masks= on to score "
                 "only after sklearn.set_config(enable_metadata_routing=True), and never to a named scorer; masked "
                 "arrays always keep theirs. For whole images, pass masks=[None] * len(X).")
        return batch

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = False
        tags.input_tags.three_d_array = True
        tags.input_tags.string = True
        tags.input_tags.allow_nan = True
        return tags


class ImageModel(ImageEstimator):
    """An estimator that can be saved."""

    classes_: Array
    _model: _core.Model

    def _stored(self) -> _core.Model:
        return self._model

    def save(self, path: Path, *, overwrite: bool = False) -> None:
        """Writes a model file that `load`, the command line and the window read.

        It never replaces a training file. `overwrite` lets it replace another file that is not a model.
        """
        check_is_fitted(self)
        parameters = {name: list(value.items()) if isinstance(value, dict) else value
                      for name, value in self.get_params().items()
                      if name not in ("progress", "region") and not isinstance(value, np.random.RandomState)}
        notes: dict[str, Any] = {"parameters": parameters}
        if hasattr(self, "classes_"):
            classes = np.array(self.classes_.tolist())
            notes.update(classes=classes.astype(str) if classes.dtype.kind == "S" else classes,
                         type=self.classes_.dtype.name if self.classes_.dtype.kind in "biuf" else None)
        files = [os.path.join(os.fsencode(here), os.fsencode(file)) for here, file in self._training_files]
        text = json.dumps(notes, default=lambda value: np.asarray(value).tolist())
        try:
            self._stored().save(os.fsencode(path), bool(overwrite), files, text)
        except ValueError as error:
            raise ValueError(str(error).replace("--overwrite", "overwrite=True")) from None
