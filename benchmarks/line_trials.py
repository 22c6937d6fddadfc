#!/usr/bin/python3
"""What an inspection engineer tries before trusting a model on a line. Sets have MVTec's layout.

Usage: line_trials.py LBPW DATA... [--method M]
It prints one line of JSON for each set, in percent but for the area ratio.
The halves are the first, third, ... and the second, fourth, ... test image of each kind.
"""
import argparse
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from sklearn.metrics import roc_auc_score

Rows = dict[Path, dict[str, Any]]


def shifted(picture: Any) -> Any:
    return cv2.warpAffine(picture, np.array([[1.0, 0, 5], [0, 1, -3]]), picture.shape[::-1])


def with_background(picture: Any) -> Any:
    belt = np.random.default_rng(0).normal(20, 3, (len(picture), picture.shape[1] // 8)).astype(np.uint8)
    return np.hstack([belt, picture[:, :-belt.shape[1]]])


def trials(lbpw: str, method: str, data: Path, scratch: Path) -> dict[str, object]:
    good, tested = sorted(data.glob("train/good/*")), sorted(data.glob("test/*/*"))
    bad = [file for file in tested if file.parent.name != "good"]

    def mask_of(file: Path) -> Path:
        return data / "ground_truth" / file.parent.name / f"{file.stem}_mask.png"

    def train(images: list[Path], taught: list[Path]) -> Path:
        root = Path(tempfile.mkdtemp(dir=scratch))
        for folder, files in (("good", images), ("defect", taught + [mask_of(file) for file in taught])):
            for file in files:
                (root / "train" / folder).mkdir(parents=True, exist_ok=True)
                shutil.copy(file, root / "train" / folder)
        subprocess.run([lbpw, "train", root / "train", "--task", "inspect", "--method", method, "-o", root / "m.lbpm"],
                       check=True, capture_output=True)
        return root / "m.lbpm"

    def predict(model: Path, files: list[Path], *flags: str | Path) -> Rows:
        answer = subprocess.run([lbpw, "predict", model, *files, *flags, "--json"], capture_output=True).stdout
        return {Path(row["path"]): row for row in json.loads(answer)["predictions"]}

    def summary(rows: Rows, files: list[Path]) -> list[float]:
        """AUROC, defects found and false alarms. A real image that is called invalid counts as a mistake."""
        truth, labels = np.array([f in bad for f in files]), np.array([rows[f]["label"] for f in files])
        invalid = labels == "invalid"
        flagged = np.where(invalid, ~truth, labels == "defective")
        scores = np.where(invalid, np.where(truth, -1e30, 1e30), [rows[f].get("score") or 0 for f in files])
        shares = roc_auc_score(truth, scores), flagged[truth].mean(), flagged[~truth].mean()
        return [round(100 * share, 1) for share in shares]

    def pixel_auroc(rows: Rows, files: list[Path]) -> float:
        """Of every seventh pixel that is inspected."""
        maps = [cv2.imread(rows[f]["map"], cv2.IMREAD_UNCHANGED) for f in files]
        masks = [cv2.imread(str(mask_of(f)), 0) > 0 if f in bad else np.zeros(m.shape) for f, m in zip(files, maps)]
        truth, scores = (np.concatenate([one.ravel()[::7] for one in planes]) for planes in (masks, maps))
        return round(100 * float(roc_auc_score(truth[scores > -20], scores[scores > -20])), 1)

    def area_ratios(rows: Rows, files: list[Path]) -> list[float]:
        return [sum(d["area"] for d in rows[f]["defects"]) / areas[f]
                for f in files if rows[f]["label"] == "defective" and areas.get(f)]

    def alarms(model: Path, change: Callable[[Any], Any]) -> float:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        for file in set(tested) - set(bad):
            cv2.imwrite(str(folder / f"{file.stem}.png"), change(cv2.imread(str(file), 0)))
        return round(100 * float(np.mean([row["label"] != "good" for row in predict(model, [folder]).values()])), 1)

    model, rng = train(good, []), np.random.default_rng(0)
    rows = predict(model, tested, "--maps", scratch / "maps")
    halves = [[f for kind in sorted(data.glob("test/*")) for f in sorted(kind.iterdir())[at::2]] for at in (0, 1)]
    areas = {f: (cv2.imread(str(mask_of(f)), 0) > 0).sum() for f in bad}
    taught = [f for f in bad if areas[f]][:: max(1, len(bad) // 3)][:3]
    rest = [f for f in tested if f not in taught]
    few = [predict(train([good[i] for i in rng.permutation(len(good))[:8]], []), tested) for _ in range(3)]
    after = predict(train(good, taught), rest)

    picture = cv2.imread(str(good[0]), 0)
    frames = {
        "lamp off": picture // 16,
        "overexposed": cv2.add(picture, 200),
        "out of focus": cv2.GaussianBlur(picture, (0, 0), 5),
        "half covered": np.hstack([picture[:, :picture.shape[1] // 2] // 8, picture[:, picture.shape[1] // 2:]]),
        "16 bits": picture.astype(np.uint16) * 257,
        "quarter size": cv2.resize(picture, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA),
    }
    for name, frame in frames.items():
        cv2.imwrite(str(scratch / f"{name}.png"), frame)
    verdicts = predict(model, [scratch / f"{name}.png" for name in frames])
    return {
        "set": data.name,
        "auroc_found_alarms": summary(rows, tested),
        "pixel_auroc": pixel_auroc(rows, tested),
        "halves": [[*summary(rows, half), pixel_auroc(rows, half), round(float(np.median(area_ratios(rows, half))), 2)]
                   for half in halves],
        "before_and_after_teaching_three": [summary(rows, rest), summary(after, rest)],
        "from_eight_good_images": [summary(one, tested) for one in few],
        "area_ratio_quartiles": np.percentile(area_ratios(rows, tested), [25, 50, 75]).round(2).tolist(),
        "invalid_real_images": [sum(row["label"] == "invalid" for row in one.values()) for one in [rows, *few]],
        "alarms_shifted_and_with_background": [alarms(model, change) for change in (shifted, with_background)],
        "bad_frames_called_good": [file.stem for file, row in verdicts.items() if row["label"] == "good"],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("lbpw")
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--method", default="auto")
    options = parser.parse_args()
    for data in options.data:
        with tempfile.TemporaryDirectory() as folder:
            print(json.dumps(trials(options.lbpw, options.method, data.resolve(), Path(folder))), flush=True)
