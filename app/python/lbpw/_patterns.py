from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from lbpw import _core
from lbpw._base import control_of, whole
from lbpw._images import Array, native

METHODS = ("default", "ror", "uniform", "nri_uniform", "var")
MOST_RADIUS = 1024


def local_binary_pattern(image: ArrayLike, P: int, R: float, method: str = "default", *,
                         n_jobs: int | None = None) -> Array:
    """The classic code of each pixel of a grey image, as float64: the values of scikit-image's function of this name.

    `P` points lie on a circle of radius `R`. `method` is "default", "ror", "uniform", "nri_uniform" or "var".
    """
    pixels = np.asarray(image)
    if pixels.ndim != 2 or pixels.size == 0:
        raise ValueError(f"The image must have rows × columns, not the shape {pixels.shape}.")
    if method.lower() not in METHODS:
        raise ValueError(f"method is one of {', '.join(METHODS)}; not {method!r}.")
    if not abs(R) <= MOST_RADIUS:
        raise ValueError(f"R must be at most {MOST_RADIUS}, not {R}.")
    angles = 2 * np.pi * np.arange(whole("P", P) or 0, dtype=np.float64) / P
    points = np.round(np.column_stack([float(R) * np.cos(angles), -float(R) * np.sin(angles)]), 5)
    values = native(pixels.view(np.uint8) if pixels.dtype == bool else pixels, "the image")
    return _core.classic_codes(np.require(values, requirements=["C", "A"]), points, METHODS.index(method.lower()),
                               control_of(n_jobs=n_jobs))
