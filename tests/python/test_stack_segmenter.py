from pathlib import Path

import numpy as np
import tifffile
from pytest import approx, raises
from skimage.measure import label, regionprops
from weaves import Array, lbpw

from lbpw import LBPSegmenter, Volume

SPACING = (2, 1, 1)


def balls(seed: int) -> tuple[Array, Array]:
    z, y, x = np.mgrid[:14, :48, :64]
    inside = ((2 * z - 12)**2 + (y - 20)**2 + (x - 16)**2 < 81) | ((2 * z - 14)**2 + (y - 30)**2 + (x - 45)**2 < 49)
    return np.random.default_rng(seed).normal(60 + 120 * inside, 10).astype(np.uint8), np.where(inside, 7, 3)


def test_a_volume_is_learned_from_two_sections_and_measured_as_scikit_image_does(tmp_path: Path) -> None:
    voxels, truth = balls(0)
    labels = np.full_like(truth, -1)
    labels[[4, 7]] = truth[[4, 7]]
    model = LBPSegmenter("filters").fit([Volume(voxels, SPACING, "um")], [labels])
    new = Volume(balls(1)[0], SPACING, "um")
    found = model.predict([new])[0]
    assert model.score([new], [truth]) > 0.85
    np.testing.assert_array_equal(model.classes_[model.predict_proba([new])[0].argmax(axis=3)], found)
    assert model.shares([new])[0] == approx(np.array([[(found == 3).mean(), (found == 7).mean()]]))

    table = model.measure([new], classes=[7])
    regions = regionprops(label(found == 7, connectivity=3))
    assert table["volume"] == approx([2 * region.area for region in regions])
    assert table["z"] == approx([region.centroid[0] for region in regions])
    with raises(ValueError, match="is an area"):
        model.measure([new], min_area="5um2")

    model.save(tmp_path / "m.lbpm")
    tifffile.imwrite(tmp_path / "a.tif", new.data, imagej=True, resolution=(1, 1),
                     metadata={"axes": "ZYX", "spacing": 2, "unit": "um"})
    written = lbpw("predict", tmp_path / "m.lbpm", tmp_path / "a.tif", "--maps", tmp_path / "maps")["predictions"][0]
    np.testing.assert_array_equal(tifffile.imread(written["map"]), found)
    assert model.score([tmp_path / "a.tif"], [written["map"]]) == 1


def test_a_model_of_images_gives_a_series_its_shares_over_time() -> None:
    frames, truth = balls(0)
    model = LBPSegmenter("filters").fit([frames[6]], [truth[6]])
    series = frames[..., None]
    np.testing.assert_array_equal(model.predict([series])[0], model.predict(frames))
    assert model.shares([series])[0][:, 1] == approx((truth == 7).mean(axis=(1, 2)), abs=0.02)
