#!/usr/bin/python3
"""How far a model can be trusted: under a changed camera, in its confidence, on unseen kinds, and on wrong labels.

    model_trust.py camera DATA --train-per-class 40
    model_trust.py familiarity DATA --train-per-class 40 --foreign FACES
    model_trust.py audit DATA

DATA holds a folder for each class. `camera` also gives the calibration error of the clean answers. It needs NumPy and
OpenCV, and runs any version of lbpw, so that two can be set side by side.
"""
import argparse
import csv
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Callable

import cv2
import numpy as np

Sample = tuple[Path, str]
Image = Any


def in_bytes(levels: Image) -> Image:
    return np.clip(np.rint(levels), 0, 255).astype(np.uint8)


def as_jpeg(image: Image) -> Image:
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], cv2.IMREAD_UNCHANGED)


def as_twelve_bits(image: Image) -> Image:
    return (image.astype(np.uint16) * 16 + NOISE.integers(0, 16, image.shape)).astype(np.uint16)


NOISE = np.random.default_rng(1)
CAMERAS: dict[str, Callable[[Image], Image]] = {
    "x0.75": lambda image: in_bytes(image * 0.75),
    "x1.3": lambda image: in_bytes(image * 1.3),
    "gamma 1.3": lambda image: in_bytes(255 * (image / 255) ** 1.3),
    "noise 5": lambda image: in_bytes(image + 5 * NOISE.standard_normal(image.shape, np.float32)),
    "blur 1": lambda image: cv2.GaussianBlur(image, (0, 0), 1),
    "JPEG 70": as_jpeg,
    "12 bits": as_twelve_bits,
    "cast 15%": lambda image: in_bytes(image * np.array([0.85, 1, 1.15])),
}


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch
        self.random = random.Random(options.seed)

    def lbpw(self, *words: object) -> Any:
        command = [self.options.lbpw, *map(str, words), "--json", "--threads", str(self.options.threads)]
        finished = subprocess.run(command, capture_output=True, text=True)
        if finished.returncode != 0:
            raise SystemExit(finished.stderr)
        return json.loads(finished.stdout)

    def split(self) -> tuple[list[Sample], list[Sample]]:
        train: list[Sample] = []
        test: list[Sample] = []
        for folder in sorted(path for path in self.options.data.resolve().iterdir() if path.is_dir()):
            samples = [(path, folder.name) for path in images_in(folder)]
            self.random.shuffle(samples)
            train += samples[:self.options.train_per_class]
            test += samples[self.options.train_per_class:][:self.options.test_per_class]
        return train, test

    def manifest(self, samples: list[Sample]) -> Path:
        with open(self.scratch / "samples.csv", "w", newline="") as file:
            csv.writer(file).writerows([("path", "label"), *samples])
        return self.scratch / "samples.csv"

    def train(self, samples: list[Sample]) -> Any:
        model = self.scratch / "model.lbpm"
        return self.lbpw("train", self.manifest(samples), "-o", model, *self.options.flags.split())

    def predict(self, paths: list[Path]) -> tuple[list[Any], Any]:
        found = self.lbpw("predict", self.scratch / "model.lbpm", *paths)
        by_path = {prediction["path"]: prediction for prediction in found["predictions"]}
        return [by_path[str(path)] for path in paths], found.get("drift")

    def written(self, images: list[Image]) -> list[Path]:
        paths = [self.scratch / f"{index}.png" for index in range(len(images))]
        for path, image in zip(paths, images):
            cv2.imwrite(str(path), image, [cv2.IMWRITE_PNG_COMPRESSION, 0])
        return paths

    def camera(self) -> None:
        train, test = self.split()
        trained = self.train(train)
        size = (self.scratch / "model.lbpm").stat().st_size
        print(f"{len(train)} to train, {len(test)} to test; {size / 1e6:.1f} MB;",
              "depends on", trained.get("bank", {}).get("depends_on"))
        images = [cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path, _ in test]
        for name in ["clean", *(self.options.cameras or CAMERAS)]:
            if name == "none" or (name.startswith("cast") and images[0].ndim == 2):
                continue
            paths = [path for path, _ in test] if name == "clean" else self.written(list(map(CAMERAS[name], images)))
            predictions, drift = self.predict(paths)
            right = np.array([one["label"] == label for one, (_, label) in zip(predictions, test)])
            error = calibration_error(np.array([one["confidence"] for one in predictions]), right)
            print(f"{name:10} accuracy {100 * right.mean():5.1f}  calibration error {error:.3f}  "
                  f"unfamiliar {unfamiliar_share(predictions):5.1f}  drift {drift}", flush=True)

    def familiarity(self) -> None:
        train, test = self.split()
        side = cv2.imread(str(train[0][0])).shape[:2]
        blanks = self.written([in_bytes(5 + 12 * step + NOISE.normal(0, step % 4, side)) for step in range(20)])
        foreign = self.random.sample(images_in(self.options.foreign.resolve()), 40) if self.options.foreign else []
        shares = []
        print(f"{'Unfamiliar (%) without':24} known  itself  blank  foreign")
        for left_out in sorted({label for _, label in train}):
            self.train([sample for sample in train if sample[1] != left_out])
            kinds = [[path for path, label in test if (label == left_out) == unseen] for unseen in (False, True)]
            shares.append([unfamiliar_share(self.predict(paths)[0]) if paths else np.nan
                           for paths in (*kinds, blanks, foreign)])
            print(f"{left_out:24}", "  ".join(f"{share:5.1f}" for share in shares[-1]), flush=True)
        print(f"{'Mean':24}", "  ".join(f"{share:5.1f}" for share in np.mean(shares, axis=0)))

    def audit(self) -> None:
        train, test = self.split()
        samples = train + test
        labels = sorted({label for _, label in samples})
        flipped = self.random.sample(range(len(samples)), round(0.05 * len(samples)))
        for index in flipped:
            path, label = samples[index]
            samples[index] = (path, self.random.choice([other for other in labels if other != label]))
        suspects = self.lbpw("audit", self.manifest(samples), *self.options.flags.split())["suspects"]
        first = {suspect["path"] for suspect in suspects[:round(0.075 * len(samples))]}
        found = sum(str(samples[index][0]) in first for index in flipped)
        print(f"{found} of {len(flipped)} flipped labels are among the first {len(first)} of {len(samples)}")


def images_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".png", ".jpg", ".pgm", ".tif", ".bmp"))


def unfamiliar_share(predictions: list[Any]) -> float:
    return 100 * sum(one.get("familiar") is False for one in predictions) / len(predictions)


def calibration_error(confidence: Any, right: Any) -> float:
    """The expected calibration error, over fifteen bins of equal width."""
    bins = np.minimum(14, (15 * confidence).astype(int))
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(right))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["camera", "familiarity", "audit"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--lbpw", default="build/release/bin/lbpw")
    parser.add_argument("--flags", default="", help="for lbpw train, such as --flags='--method mcmi'")
    parser.add_argument("--train-per-class", type=int, default=40)
    parser.add_argument("--test-per-class", type=int, help="all the rest")
    parser.add_argument("--cameras", nargs="+", choices=[*CAMERAS, "none"], help="all")
    parser.add_argument("--foreign", type=Path, help="images of another kind altogether")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        getattr(Bench(options, Path(scratch)), options.measure)()


if __name__ == "__main__":
    main()
