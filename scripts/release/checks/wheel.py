"""Trains on images and on video files, and opens the models of every released format.

The arguments name other packages to use in the same process, before and after lbpw.
"""
import importlib
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

FIXTURES = Path(__file__).parent / "fixtures"
RANDOM = np.random.default_rng(1)


def use(package: str) -> None:
    module = importlib.import_module(package)
    if package == "cv2":
        assert module.GaussianBlur(np.ones((9, 9), np.uint8), (3, 3), 1).min() == 1
    elif package == "torch":
        assert (module.ones(300, 300) @ module.ones(300, 300)).min() == 300
    else:
        assert module.QTimer().interval() == 0


def stripes(label: int, frames: int) -> NDArray[np.uint8]:
    waves = np.sin(np.indices((frames, 48, 48))[1 + label] + RANDOM.uniform(0, 6))
    return np.asarray(128 + 60 * waves + RANDOM.normal(0, 10, waves.shape), np.uint8)


def video_of(frames: NDArray[np.uint8], file: Path) -> Path:
    file.write_bytes(b"YUV4MPEG2 W48 H48 F25:1 Cmono\n" + b"".join(b"FRAME\n" + one.tobytes() for one in frames))
    return file


def main() -> None:
    for package in sys.argv[1:]:
        use(package)
    lbpw = importlib.import_module("lbpw")
    labels = [0, 1] * 8
    images = [stripes(label, 1)[0] for label in labels]
    with tempfile.TemporaryDirectory() as folder:
        clips = [video_of(stripes(label, 16), Path(folder, f"{at}.y4m")) for at, label in enumerate(labels)]
        for samples in (images, clips):
            assert list(lbpw.LBPClassifier().fit(samples[:12], labels[:12]).predict(samples[12:])) == labels[12:]
    warnings.simplefilter("ignore", lbpw.LBPWarning)
    for file in FIXTURES.rglob("*.lbpm"):
        probe = file.with_name("probe.tif") if file.name.startswith("volume-") else FIXTURES / "probe.png"
        assert len(lbpw.load(file).predict([probe])) == 1
    for package in sys.argv[1:]:
        use(package)
    print("lbpw", lbpw.__version__, "works in Python", sys.version.split()[0], *sys.argv[1:])


if __name__ == "__main__":
    main()
