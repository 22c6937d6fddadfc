import functools
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from pytest import approx, raises
from scipy import ndimage
from skimage.measure import label, regionprops
from tifffile import imread, imwrite
from weaves import Array, lbpw

from lbpw import LBPSegmenter


def blobs(seed: int) -> tuple[Array, Array]:
    """Three classes of three levels, in shapes with holes, necks and cut ends."""
    random = np.random.default_rng(seed)
    labels = np.digitize(ndimage.gaussian_filter(random.normal(size=(120, 150)), 4), [-0.04, 0.04])
    return (60 + 60 * labels + random.normal(0, 8, labels.shape)).astype(np.uint8), 10 * labels


@functools.cache
def segmenter() -> LBPSegmenter:
    image, labels = blobs(0)
    return LBPSegmenter().fit([image], [labels])


def test_every_measure_is_that_of_scikit_image() -> None:
    model = segmenter()
    image = blobs(1)[0] * np.uint16(257)
    table = pd.DataFrame(model.measure([image], pixel_size="0.5um"))
    found = model.predict([image])[0]
    regions = [region for value in (0, 10, 20) for region in regionprops(label(found == value), image)]
    assert len(table) == len(regions) > 20 and set(table["unit"]) == {"um"}
    for row, region in zip(table.to_dict("records"), regions):
        assert row["class"] == found[tuple(region.coords[0])]
        assert (row["y"], row["x"]) == approx(region.centroid)
        assert row["area"] == region.area / 4
        assert 2 * row["equivalent_diameter"] == approx(region.equivalent_diameter_area)
        assert 2 * row["major_axis"] == approx(region.axis_major_length, abs=1e-5)
        assert 2 * row["minor_axis"] == approx(region.axis_minor_length, abs=1e-5)
        assert 2 * row["perimeter"] == approx(region.perimeter_crofton)
        assert row["mean_level"] == approx(region.intensity_mean)
        assert row["touches_border"] == (0 in region.bbox[:2] or region.bbox[2] == 120 or region.bbox[3] == 150)
        if row["major_axis"] > 1.01 * row["minor_axis"]:  # scikit-image measures from the rows' axis.
            assert np.cos(np.radians(row["orientation"]) - region.orientation) == approx(0, abs=1e-6)


def test_the_command_line_gives_the_same_table_and_probabilities(tmp_path: Path) -> None:
    model = segmenter()
    file = tmp_path / "a.tif"
    imwrite(file, blobs(2)[0], imagej=True, resolution=(4, 2), metadata={"unit": "nm"})
    model.save(tmp_path / "m.lbpm")
    answer = lbpw("predict", tmp_path / "m.lbpm", file, "--objects", tmp_path / "o.csv", "--object-class", 20,
                  "--min-area", "1nm2", "--fill-holes", "--split-touching", "--probabilities", tmp_path / "p")
    table = pd.DataFrame(model.measure([file], classes=[20], min_area=8, fill_holes=True, split_touching=True))
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "o.csv").drop(columns="path"), table.drop(columns="image"),
                                  check_dtype=False, atol=0.006)
    assert answer["predictions"][0]["pixel_size"] == {"x": 0.25, "y": 0.5, "unit": "nm"}
    assert answer["sizes"][0]["d90"] == approx(table["equivalent_diameter"][~table["touches_border"]].quantile(0.9))
    np.testing.assert_array_equal(imread(answer["predictions"][0]["probabilities"]), model.predict_proba([file])[0])


def test_no_objects_give_an_empty_table_and_bad_settings_raise() -> None:
    model = segmenter()
    image = Image.fromarray(blobs(3)[0])
    assert pd.DataFrame(model.measure([image], min_area=10**6)).shape == (0, 15)
    with raises(ValueError, match="no class 5"):
        model.measure([image], classes=[5])
    with raises(ValueError, match="needs the pixel size"):
        model.measure([image], min_area="1mm2")
