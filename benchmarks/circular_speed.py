#!/usr/bin/python3
"""Times circular LBP, RBM-LBP, GLCM and Gabor filters beside scikit-image.

Our time includes the histogram; scikit-image's is for the codes alone. Each
is the least CPU time of several runs on one thread. Exits with 1 if a code
differs away from ties and borders, or if a speed target is missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import timeit
from importlib import import_module
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# Loaded by name, because they come without type annotations.
skimage = import_module("skimage")
data = import_module("skimage.data")
io = import_module("skimage.io")
feature = import_module("skimage.feature")
filters = import_module("skimage.filters")
ndimage = import_module("scipy.ndimage")

Image = NDArray[np.uint8]
CIRCLES = ((8, 1), (16, 2), (24, 3))
THEIR_MAPPINGS = {"plain": "default", "u2": "nri_uniform", "ri": "ror",
                  "riu2": "uniform"}
RUNS = 5
# In grey levels: the most that both sides' rounding of positions can matter.
TIE = 0.01


def our_seconds(program: Path, image: Image, folder: Path) -> dict[str, float]:
    """Runs our side, which also leaves its codes in the folder."""
    io.imsave(folder / "image.png", image, check_contrast=False)
    report = subprocess.run(
        [program, folder / "image.png", folder, "--benchmark_format=json",
         "--benchmark_min_time=0.1", f"--benchmark_repetitions={RUNS}"],
        check=True, stdout=subprocess.PIPE).stdout
    least: dict[str, float] = {}
    for run in json.loads(report)["benchmarks"]:
        if run["run_type"] == "iteration":
            seconds = run["cpu_time"] * 1e-9
            least[run["name"]] = min(seconds, least.get(run["name"], seconds))
    return least


def their_seconds(image: Image, points: int, radius: int) -> float:
    return min(timeit.repeat(
        lambda: feature.local_binary_pattern(image, points, radius, "uniform"),
        timer=time.process_time, repeat=RUNS, number=1))


def their_glcm_seconds(image: Image, levels: int) -> float:
    """For six of our nine statistics, at our distances and angles."""
    def describe() -> list[object]:
        pairs = feature.graycomatrix(
            image // (256 // levels), [1, 3, 6], np.arange(4) * np.pi / 4,
            levels, symmetric=True, normed=True)
        return [feature.graycoprops(pairs, name) for name in (
            "contrast", "dissimilarity", "homogeneity", "ASM", "energy",
            "correlation")]
    return min(timeit.repeat(describe, timer=time.process_time, repeat=RUNS,
                             number=1))


def their_gabor_seconds(image: Image) -> float:
    """Once, since it takes many seconds."""
    start = time.process_time()
    for frequency in 0.05, 0.1, 0.2, 0.4:
        for angle in np.arange(6) * np.pi / 6:
            np.hypot(*filters.gabor(image.astype(np.float32), frequency, angle))
    return time.process_time() - start


def clear_of_ties(image: Image, points: int, radius: int) -> NDArray[np.bool_]:
    """Marks centres with no interpolated sample that nearly equals them."""
    levels = image.astype(np.float64)
    clear = np.ones(image.shape, dtype=np.bool_)
    for point in range(points):
        if 4 * point % points != 0:
            angle = 2 * np.pi * point / points
            shift = (radius * np.sin(angle), -radius * np.cos(angle))
            clear &= abs(ndimage.shift(levels, shift, order=1) - levels) > TIE
    return clear


def codes_agree(image: Image, points: int, radius: int, folder: Path) -> bool:
    inner = (slice(radius, -radius), slice(radius, -radius))
    clear = clear_of_ties(image, points, radius)[inner]
    differing = 0
    for mapping, method in THEIR_MAPPINGS.items():
        ours = np.fromfile(folder / f"{points}_{radius}_{mapping}.int32",
                           dtype=np.int32).reshape(clear.shape)[clear]
        theirs = feature.local_binary_pattern(
            image, points, radius, method)[inner][clear]
        if mapping == "ri":
            # Our bins number the least rotations; theirs are the rotations.
            ours = np.unique(ours, return_inverse=True)[1]
            theirs = np.unique(theirs, return_inverse=True)[1]
        differing += int(np.count_nonzero(ours != theirs))
    print(f"({points},{radius}): {differing} codes differ under the four "
          f"mappings, at the {clear.mean():.1%} of centres without a tie")
    return differing == 0 and bool(clear.any())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="bench_circular_speed")
    parser.add_argument("--image", type=Path,
                        help="default: scikit-image's own gravel")
    options = parser.parse_args()
    image: Image = (
        skimage.img_as_ubyte(io.imread(options.image, as_gray=True))
        if options.image else data.gravel())

    with tempfile.TemporaryDirectory() as name:
        ours = our_seconds(options.program.resolve(), image, Path(name))
        passed = [codes_agree(image, *circle, Path(name))
                  for circle in CIRCLES]
    theirs = {circle: their_seconds(image, *circle) for circle in CIRCLES}
    races = {f"lbp-riu2:p={p}:r={r}": (theirs[p, r], 25) for p, r in CIRCLES}
    races["rbm-lbp"] = (theirs[8, 1], 1)

    races["glcm"] = (their_glcm_seconds(image, 32), 10)
    races["glcm:levels=256"] = (their_glcm_seconds(image, 256), 10)
    races["gabor"] = (their_gabor_seconds(image), 10)
    per_pixel = 1e9 / image.size
    print(f"\n{'ns a pixel':20}{'ours':>7}  skimage {skimage.__version__}")
    for method, seconds in ours.items():
        line = f"{method:20}{seconds * per_pixel:7.2f}"
        if method in races:
            rival, target = races[method]
            passed.append(rival / seconds >= target)
            line += (f"{rival * per_pixel:9.1f}{rival / seconds:7.1f}x "
                     f"(target {target}x)")
        print(line)
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
