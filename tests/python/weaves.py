"""Seeded textures, and the command line to compare with."""
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]
ROOT = Path(__file__).parents[2]


def weave(degrees: float, seed: int, side: int = 32, noise: float = 25) -> Array:
    random = np.random.default_rng(seed)
    y, x = np.mgrid[:side, :side]
    across = x * np.cos(np.radians(degrees)) + y * np.sin(np.radians(degrees))
    pixels: Array = random.normal(128 + 30 * np.sin(across + random.uniform(0, 7)), noise).clip(0, 255).astype(np.uint8)
    return pixels


def weaves(per_class: int = 8, seed: int = 0, noise: float = 25) -> tuple[Array, Array]:
    """The labels' order as numbers is not their order as text."""
    labels = np.repeat([5, 40, 100], per_class)
    return np.stack([weave(label, 10_000 * seed + index, noise=noise) for index, label in enumerate(labels)]), labels


def turned_weaves(count: int, seed: int = 0) -> tuple[Array, Array]:
    degrees = np.random.default_rng(seed).uniform(0, 90, count).round(2)
    return np.stack([weave(turn, 10_000 * seed + index) for index, turn in enumerate(degrees)]), degrees


def tinted(images: Array) -> Array:
    return np.stack([images, images // 2, 255 - images // 3], axis=-1)


def write_dataset(folder: Path, images: Array, labels: Array) -> list[Path]:
    paths = [folder / str(label) / f"{index:03}.png" for index, label in enumerate(labels)]
    for path, image in zip(paths, images):
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(path)
    return paths


def lbpw(*arguments: object) -> Any:
    command = [os.environ["LBPW"], *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
