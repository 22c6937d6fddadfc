"""glcm and gabor against scikit-image."""
from importlib import import_module

import numpy as np
from pytest import approx, mark
from weaves import weave

from lbpw import LBPFeatures

# Loaded by name, because they come without type annotations.
feature, filters = import_module("skimage.feature"), import_module("skimage.filters")
IMAGE = weave(30, 1, side=100, noise=45)[:, :93]
AS_MEASURED = ":directions=each:standardise=no"


@mark.parametrize("levels", [8, 32, 100, 256])  # type: ignore[misc]
def test_glcm_has_the_values_of_graycoprops(levels: int) -> None:
    pairs = feature.graycomatrix(IMAGE.astype(int) * levels // 256, [1, 2, 7], np.arange(4) * np.pi / 4, levels,
                                 symmetric=True, normed=True)
    names = "contrast", "dissimilarity", "homogeneity", "ASM", "energy", "correlation"
    grey = np.arange(levels)[:, None, None, None]
    mean = (grey * pairs).sum((0, 1))
    # Only recent versions have these three as well.
    more = [mean, ((grey - mean)**2 * pairs).sum((0, 1)), -(pairs * np.log(pairs + (pairs == 0))).sum((0, 1))]
    expected = np.stack([feature.graycoprops(pairs, name) for name in names] + more, axis=-1)
    found = LBPFeatures(f"glcm:distances=1+2+7:levels={levels}" + AS_MEASURED).fit_transform([IMAGE])
    assert found[0] == approx(expected.ravel(), rel=1e-5, abs=1e-7)


def test_gabor_has_the_values_of_its_filter() -> None:
    magnitudes = [np.hypot(*filters.gabor(IMAGE.astype(float), frequency, angle * np.pi / 6))
                  for frequency in (0.15, 0.4) for angle in range(6)]
    found = LBPFeatures("gabor:frequencies=0.15+0.4" + AS_MEASURED).fit_transform([IMAGE])
    assert found[0] == approx(np.ravel([(one.mean(), one.std()) for one in magnitudes]), rel=1e-4)
