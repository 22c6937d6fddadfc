"""Volumes as nibabel and tifffile write and read them."""
from pathlib import Path

import nibabel
import numpy as np
from pytest import approx, raises
from scipy import ndimage
from tifffile import TiffFile, imwrite
from weaves import Array, lbpw

from lbpw import LBPClassifier, LBPRegressor, Volume, load

AFFINE = np.array([[-0.5, 0, 0, 30], [0, -0.5, 0, -12], [0, 0, 2, 5], [0, 0, 0, 1]])


def solid(depth: float, seed: int, shape: tuple[int, int, int] = (8, 20, 24)) -> Array:
    """Sections × rows × columns of noise that is smoothed over so many sections."""
    field = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=shape), (depth, 1, 1), mode="wrap")
    voxels: Array = (128 + 30 * field / field.std()).clip(0, 255).astype(np.uint8)
    return voxels


def save_nifti(path: Path, voxels: Array, axes: str = "LPS", affine: Array = AFFINE) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    turn = nibabel.orientations.ornt_transform(nibabel.io_orientation(affine), nibabel.orientations.axcodes2ornt(axes))
    nibabel.Nifti1Image(voxels.T, affine).as_reoriented(turn).to_filename(path)
    return path


def test_one_volume_in_every_format_is_one_sample(tmp_path: Path) -> None:
    voxels = solid(1, 0)
    folder = save_nifti(tmp_path / "a" / "plain.nii", voxels).parent
    save_nifti(folder / "turned.nii.gz", voxels, "IRA")
    swapped = nibabel.Nifti2Header(endianness=">")
    scaled = nibabel.Nifti2Image(2 * voxels.T.astype(np.int16) - 20, AFFINE, swapped)
    scaled.header.set_data_dtype(np.int16)
    scaled.header.set_slope_inter(0.5, 10)
    scaled.to_filename(folder / "scaled.nii")
    imwrite(folder / "fiji.tif", voxels, imagej=True, resolution=(2, 2),
            metadata={"axes": "ZYX", "spacing": 2, "unit": "mm"})
    imwrite(folder / "bio.ome.tif", np.stack([voxels, voxels]), photometric="minisblack",
            metadata={"axes": "CZYX", "PhysicalSizeX": 500, "PhysicalSizeY": 500, "PhysicalSizeZ": 2,
                      "PhysicalSizeZUnit": "mm"})
    info = lbpw("info", tmp_path)
    assert (info["kind"], info["samples"], info["duplicates"], info["warnings"][1:]) == ("volumes", 5, 4, [])
    for volume in info["volumes"]:
        assert volume["size"] == [24, 20, 8]
        assert np.divide(volume["spacing"], {"mm": 1, "um": 1000}[volume["unit"]]) == approx([0.5, 0.5, 2])


def test_a_masked_region_is_classified_by_its_texture_in_depth(tmp_path: Path) -> None:
    shape = (10, 28, 28)
    z, y, x = np.ogrid[-5:5, -14:14, -14:14]
    ball = (2.5 * z) ** 2 + y ** 2 + x ** 2 < 12 ** 2
    depths = [0.3, 3] * 7
    # Around the region lies the other class.
    arrays = [np.where(ball, solid(depth, seed, shape), solid(3.3 - depth, seed + 50, shape))
              for seed, depth in enumerate(depths)]
    volumes = [Volume(array, (2, 0.5, 0.5), "mm") for array in arrays]
    labels = ["rods" if depth > 1 else "grains" for depth in depths]
    for method in ("mcmi", "auto"):
        model = LBPClassifier(method).fit(volumes[:10], labels[:10], masks=[ball] * 10)
        assert list(model.predict(volumes[10:], masks=[ball] * 4)) == labels[10:]

    model.save(tmp_path / "model.lbpm")
    scan = save_nifti(tmp_path / "scan.nii.gz", np.where(ball, arrays[11], 0).astype(np.uint8), "SAL")
    mask = save_nifti(tmp_path / "mask.nii.gz", ball.astype(np.uint8), "RPI")
    stored = load(tmp_path / "model.lbpm")
    assert isinstance(stored, LBPClassifier)
    assert stored.predict_proba([scan], masks=[mask]) == approx(model.predict_proba(volumes[11:12], masks=[ball]))


def test_offsets_are_lengths() -> None:
    volumes = [Volume(solid(depth, seed, (16, 24, 24)), (2, 1, 1), "um") for seed, depth in enumerate([0.7, 2.1] * 6)]
    model = LBPClassifier("mcmi").fit(volumes, ["short", "long"] * 6)
    # The short texture in sections a third as far apart has the voxels of the long one.
    voxels = solid(2.1, 99, (48, 24, 24))
    found = model.predict([Volume(voxels, (2, 1, 1), "um"), Volume(voxels, (2000 / 3, 1000, 1000), "nm")])
    assert list(found) == ["long", "short"]
    with raises(ValueError, match="takes volumes"):
        model.predict([voxels[0]])


def test_a_model_of_clips_reads_a_stack_in_the_order_of_its_file(tmp_path: Path) -> None:
    clips = [solid(depth, seed)[..., None] for seed, depth in enumerate([0.3, 3] * 4)]
    model = LBPClassifier("mcmi").fit(clips, ["fast", "slow"] * 4)
    stored = tmp_path / "clip.nii"
    nibabel.Nifti1Image(clips[0][..., 0].T, np.diag([1, 1, -3, 1])).to_filename(stored)
    assert np.array_equal(model.predict_proba([stored]), model.predict_proba(clips[:1]))


def test_a_number_is_learned_from_depth() -> None:
    depths = np.linspace(0.4, 1.6, 16)
    volumes = [Volume(solid(depth, seed, (12, 24, 24))) for seed, depth in enumerate(depths)]
    model = LBPRegressor("mcmi").fit(volumes, depths)
    found = model.predict([Volume(solid(depth, 99, (12, 24, 24))) for depth in (0.6, 1.3)])
    assert found == approx([0.6, 1.3], abs=0.15)


def test_a_map_has_the_geometry_of_its_source(tmp_path: Path) -> None:
    z, y, x = np.ogrid[:8, :40, :48]
    truth = (x + 2 * y + 6 * z < 70).astype(np.uint8)
    voxels = (solid(1, 0, (8, 40, 48)) // 4 + 150 * truth).astype(np.uint8)
    oblique = nibabel.affines.from_matvec(nibabel.eulerangles.euler2mat(0.2, 0.1, -0.15)) @ AFFINE
    scan = save_nifti(tmp_path / "data/images/scan.nii.gz", voxels, "IRA", oblique)
    mask = save_nifti(tmp_path / "data/masks/scan.nii.gz", truth, "PSL", oblique)
    imwrite(tmp_path / "stack.tif", voxels, imagej=True, resolution=(2, 4),
            metadata={"axes": "ZYX", "spacing": 2, "unit": "mm", "zorigin": 3})
    lbpw("train", tmp_path / "data", "--method", "filters", "-o", tmp_path / "model.lbpm")
    for _ in range(2):  # Our own maps may be replaced.
        nifti, tiff = lbpw("predict", tmp_path / "model.lbpm", scan, tmp_path / "stack.tif", "--maps",
                           tmp_path / "maps", "--probabilities", tmp_path / "odds")["predictions"]

    source, labels, odds = (nibabel.Nifti1Image.load(path) for path in (scan, nifti["map"], nifti["probabilities"]))
    for image in (labels, odds):
        assert image.shape[:3] == source.shape and np.array_equal(image.affine, source.affine)
        assert image.header.get_zooms()[:3] == source.header.get_zooms()
    assert np.array_equal(odds.get_fdata().argmax(axis=3), labels.get_fdata())
    upright = [nibabel.as_closest_canonical(image).get_fdata() for image in (labels, nibabel.Nifti1Image.load(mask))]
    assert np.mean(upright[0] == upright[1]) > 0.97

    for path, axes in ((tiff["map"], "ZYX"), (tiff["probabilities"], "ZCYX")):
        with TiffFile(path) as file:
            assert (file.series[0].axes, file.pages.first.resolution) == (axes, (2, 4))
            assert (file.imagej_metadata or {}).items() >= {"spacing": 2, "unit": "mm", "zorigin": 3}.items()
            found = file.asarray()
            assert np.mean((found if axes == "ZYX" else found.argmax(axis=1)) == truth) > 0.97
