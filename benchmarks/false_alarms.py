#!/usr/bin/python3
"""Checks an inspector's stated 5% of false alarms by simulation.

Usage: false_alarms.py LBPW LINES GOOD...; for each number GOOD of training images, it trains on LINES generated
surfaces, and prints the percentage of false alarms among 200 further good parts of each.
"""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np


def false_alarms(lbpw: str, line: int, good: int, scratch: Path) -> float:
    rng = np.random.default_rng([line, good])
    across, down = rng.uniform(0.7, 3, 2)
    for folder, count in ("train", good), ("test", 200):
        (scratch / folder).mkdir()
        for index in range(count):
            texture = cv2.GaussianBlur(rng.normal(size=(96, 96)), (0, 0), across, sigmaY=down)
            part = rng.uniform(100, 140) * (1 + rng.uniform(0.1, 0.14) * texture / texture.std())
            cv2.imwrite(str(scratch / folder / f"{index}.png"), part + rng.normal(0, 2, part.shape))
    model = scratch / "m.lbpm"
    subprocess.run([lbpw, "train", scratch / "train", "--task", "inspect", "-o", model],
                   check=True, capture_output=True)
    answer = subprocess.run([lbpw, "predict", model, scratch / "test", "--json"], check=True, capture_output=True)
    return 100 * float(np.mean([row["label"] != "good" for row in json.loads(answer.stdout)["predictions"]]))


def main() -> None:
    for good in map(int, sys.argv[3:]):
        rates = []
        for line in range(int(sys.argv[2])):
            with tempfile.TemporaryDirectory() as scratch:
                rates.append(false_alarms(sys.argv[1], line, good, Path(scratch)))
        print(f"{good} good images: {np.mean(rates):.1f} on average; {np.sort(rates).round(1).tolist()}", flush=True)


if __name__ == "__main__":
    main()
