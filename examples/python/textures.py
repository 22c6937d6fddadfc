"""Compares two methods on woven textures, keeps a model, and segments a patchwork from two strokes."""
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import train_test_split

from lbpw import LBPClassifier, LBPSegmenter, evaluate, load

random = np.random.default_rng(1)


def weave(degrees: float, side: int = 48) -> NDArray[Any]:
    """Noisy threads that run in one direction."""
    y, x = np.mgrid[:side, :side]
    across = x * np.cos(np.radians(degrees)) + y * np.sin(np.radians(degrees))
    threads = 128 + 30 * np.sin(across + random.uniform(0, 2 * np.pi))
    pixels: NDArray[Any] = random.normal(threads, 25).clip(0, 255).astype(np.uint8)
    return pixels


labels = np.repeat([0, 30, 60], 16)
images = np.stack([weave(degrees) for degrees in labels])
print(evaluate(images, labels, methods=["mcmi:bits=6", "lbp"], folds=4))

train, test, train_labels, test_labels = train_test_split(images, labels, stratify=labels, random_state=1)
model = LBPClassifier("mcmi:bits=6").fit(train, train_labels)
print("Learned neighbours:", model.structures_[0].neighbours)
with tempfile.TemporaryDirectory() as folder:
    model.save(Path(folder) / "weaves.lbpm")
    print(f"Test accuracy: {load(Path(folder) / 'weaves.lbpm').score(test, test_labels):.2f}")

patchwork = np.hstack([weave(0, 96), weave(60, 96)])
strokes = np.zeros(patchwork.shape, np.uint8)
strokes[10:86, 40:46], strokes[10:86, 140:146] = 1, 2
truth = np.hstack([np.full((96, 96), 1), np.full((96, 96), 2)])
print(f"Mean IoU: {LBPSegmenter(scribbles=True).fit([patchwork], [strokes]).score([patchwork], [truth]):.2f}")
