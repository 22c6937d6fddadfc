from typing import Any

import numpy as np
from pytest import mark, raises
from skimage import feature
from weaves import weave

from lbpw import local_binary_pattern

METHODS = ["default", "ror", "uniform", "nri_uniform", "var"]


@mark.filterwarnings("ignore:Applying `local_binary_pattern`")  # type: ignore[misc]
@mark.parametrize("method", METHODS)  # type: ignore[misc]
def test_codes_equal_scikit_images_at_borders_and_ties(method: str) -> None:
    reference: Any = feature.local_binary_pattern
    woven = weave(30, 1, 150)[:, :131]
    steps = woven // 64 * 37  # Flat stretches, where the rounding of a blend decides.
    holed = np.where(woven == 128, np.nan, woven / 7)
    images = [woven, steps, steps.astype(np.int16) - 60, steps / 255, steps.astype(np.float32).T[::-1], woven > 128,
              woven.astype(np.uint64) << 40, holed, woven[:1, :3], np.full((70, 300), 255, np.uint8)]
    rings = [(8, 1), (1, 1), (2, 0.5), (5, 2.3), (16, 2), (24, 3), (31, 4)]
    rings += [(40, 5), (64, 8)] if method in METHODS[2:] else []
    for image in images:
        for points, radius in rings:
            np.testing.assert_array_equal(local_binary_pattern(image, points, radius, method),
                                          reference(image, points, radius, method), strict=True)


def test_a_large_image_is_coded_alike_on_any_number_of_threads() -> None:
    reference: Any = feature.local_binary_pattern
    image = np.tile(weave(30, 1, 257) // 32, (4, 4))
    expected = reference(image, 8, 1)
    for threads in 1, None:
        np.testing.assert_array_equal(local_binary_pattern(image, 8, 1, n_jobs=threads), expected)


def test_what_has_no_code_is_refused() -> None:
    image = weave(0, 1)
    cases: list[Any] = [(image[None], 8, 1, "default", "rows"), (image, 0, 1, "var", "P must"),
                        (image, 32, 4, "ror", "31 points"), (image, 8, np.nan, "var", "R must"),
                        (image, 8, 1, "riu2", "nri_uniform")]
    for *arguments, message in cases:
        with raises(ValueError, match=message):
            local_binary_pattern(*arguments)
