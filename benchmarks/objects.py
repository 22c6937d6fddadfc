"""objects.py LBPW FOLDER [SIDE]: counts and sizes generated discs and ellipses, and reports the peak memory."""
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

PITCH = 31


def write_scene(image: Path, side: int, seed: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """A disc or an ellipse, 10 to 24 pixels across, in each cell of a grid. Returns the mask and their diameters."""
    random = np.random.default_rng(seed)
    cells = side // PITCH
    long = random.uniform(14, 24, (cells, cells))
    short = long * random.uniform(0.72, 1.2, long.shape).clip(max=1)
    mask = np.zeros((side, side), np.uint8)
    pixels = np.zeros_like(mask)
    y, x = np.mgrid[:PITCH, :PITCH] - PITCH // 2
    for row in range(cells):
        turn, shift = random.uniform(0, np.pi, (cells, 1, 1)), random.uniform(-0.5, 0.5, (2, cells, 1, 1))
        turned = (x + shift[0] + 1j * (y + shift[1])) * np.exp(1j * turn)
        inside = np.hypot(turned.real / long[row, :, None, None], turned.imag / short[row, :, None, None]) <= 0.5
        mask[row * PITCH:(row + 1) * PITCH, :cells * PITCH] = np.hstack(list(inside))
    for row in range(side):
        pixels[row] = random.normal(70 + 90.0 * mask[row], 12).clip(0, 255)
    Image.fromarray(pixels).save(image)
    return mask, np.sqrt(long * short)


def main(lbpw: str, folder: str, side: str = "10000") -> None:
    root = Path(folder)
    for part in "images", "masks":
        (root / "train" / part).mkdir(parents=True, exist_ok=True)
    Image.fromarray(write_scene(root / "train/images/a.png", 310, 1)[0]).save(root / "train/masks/a.png")
    diameters = write_scene(root / "scene.tif", int(side), 2)[1]
    subprocess.run([lbpw, "train", root / "train", "-o", root / "m.lbpm"], check=True, stdout=subprocess.DEVNULL)
    # Splitting and filling every class, the background too, takes the most memory.
    run = subprocess.Popen([lbpw, "predict", root / "m.lbpm", root / "scene.tif", "--objects", root / "objects.csv",
                            "--fill-holes", "--split-touching"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(run.pid, 0)
    if status != 0:
        sys.exit("lbpw predict failed.")
    table: Any = np.genfromtxt(root / "objects.csv", delimiter=",", names=True, usecols=(1, 3, 4, 7))
    found = table[table["class"] == 1]
    cells = (found["y"] // PITCH).astype(int), (found["x"] // PITCH).astype(int)
    errors = np.abs(found["equivalent_diameter"] / diameters[cells] - 1)
    print(json.dumps({"drawn": diameters.size, "found": len(found), "cells_hit": len(set(zip(*cells))),
                      "median_error": np.median(errors), "worst_error": errors.max(),
                      "over_5_percent": int((errors > 0.05).sum()), "peak_mib": usage.ru_maxrss // 1024,
                      "cpu_seconds": usage.ru_utime + usage.ru_stime}))


if __name__ == "__main__":
    main(*sys.argv[1:])
