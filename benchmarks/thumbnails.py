"""Cuts distinct 64×64 crops out of class folders of larger images, for the benchmarks of large sets."""

from pathlib import Path

import numpy as np
from PIL import Image

SIDE = 64
TEST_EVERY = 5


def write_thumbnails(source: Path, target: Path, count: int, test: bool = False) -> Path:
    """About `count` crops, as class folders. Test crops come from every fifth image, and training crops from the rest.

    A crop is named after its image, as in `harbor07-12.png`. A folder that is there already is kept.
    """
    if target.exists():
        return target
    files = [file for index, file in enumerate(sorted(source.glob("*/*"))) if (index % TEST_EVERY == 0) == test]
    random = np.random.default_rng(count)
    for index, file in enumerate(files):
        image = Image.open(file).convert("L")
        columns, rows = image.width - SIDE + 1, image.height - SIDE + 1
        folder = target / file.parent.name
        folder.mkdir(parents=True, exist_ok=True)
        for crop, place in enumerate(random.choice(columns * rows, (count + index) // len(files), replace=False)):
            y, x = divmod(int(place), columns)
            image.crop((x, y, x + SIDE, y + SIDE)).save(folder / f"{file.stem}-{crop}.png", compress_level=1)
    return target
