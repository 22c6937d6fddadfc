#!/usr/bin/python3
"""What a user would write to predict a positive number from a texture: uniform LBP at three radii, co-occurrence
statistics and a support vector regression of its logarithm, in five folds.
Usage: skimage_regression.py LIST.csv; prints JSON."""
import csv
import json
import sys
import time
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.feature import graycomatrix, graycoprops, local_binary_pattern
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR


def features(file: Path) -> NDArray[Any]:
    picture = cv2.imread(str(file), 0)
    codes = [(local_binary_pattern(picture, 8 * r, r, "uniform").astype(int).ravel(), 8 * r + 2) for r in (1, 2, 3)]
    pairs = graycomatrix(picture // 8, [1, 2, 4, 8, 16], [0, np.pi / 2], 32, symmetric=True, normed=True)
    statistics = [graycoprops(pairs, name).mean(1) for name in ("contrast", "homogeneity", "energy", "correlation")]
    return np.concatenate([np.sqrt(np.bincount(code, minlength=bins) / code.size) for code, bins in codes] + statistics)


if __name__ == "__main__":
    start, listing = time.perf_counter(), Path(sys.argv[1])
    rows = list(csv.reader(listing.open()))[1:]
    x, y = np.array([features(listing.parent / row[0]) for row in rows]), np.array([float(row[1]) for row in rows])
    model = make_pipeline(StandardScaler(), SVR(C=3, epsilon=0.05))
    found = np.exp(cross_val_predict(model, x, np.log(y), cv=KFold(5, shuffle=True, random_state=1)))
    r2 = 1 - ((found - y) ** 2).sum() / ((y - y.mean()) ** 2).sum()
    print(json.dumps({"mae": np.abs(found - y).mean(), "r2": r2, "seconds": time.perf_counter() - start}))
