#!/usr/bin/env python3
"""Times the Python package: classic codes beside scikit-image's, a prediction beside the same from C++, and training on
one and on two Dask workers.

Usage: python_package.py CLASS_FOLDERS METHOD, with lbpw[dask], Pillow and scikit-image installed.
Build bench_prediction_time first.
"""
import functools
import json
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path
from typing import Any

import numpy as np
from distributed import Client, LocalCluster
from PIL import Image
from skimage import feature
from thumbnails import write_thumbnails

from lbpw import LBPClassifier, local_binary_pattern

FROM_CPP = Path(__file__).resolve().parents[1] / "build/release/bin/bench_prediction_time"
THUMBNAILS = 84_000
LANDMARKS = 2000


def fitted(paths: list[Path], client: Client | None = None, *, method: str, n_jobs: int | None = None,
           landmarks: int | None = None) -> LBPClassifier:
    model = LBPClassifier(method, n_jobs=n_jobs, landmarks=landmarks, random_state=1)
    return model.fit(paths, [path.parent.name for path in paths], client=client)


def classic_codes(data: Path) -> None:
    """A megapixel on one thread, as scikit-image runs."""
    image = np.pad(np.asarray(Image.open(min(data.glob("*/*"))).convert("L")), (0, 1024), "reflect")[:1024, :1024]
    functions: list[Any] = [functools.partial(local_binary_pattern, n_jobs=1), feature.local_binary_pattern]
    for method in "default", "ror", "uniform", "nri_uniform", "var":
        for points, radius in (8, 1), (24, 3):
            calls = [functools.partial(one, image, points, radius, method) for one in functions]
            ours, theirs = (min(timeit.repeat(call, timer=time.process_time, number=1, repeat=3)) for call in calls)
            print(f"{method} ({points}, {radius}): {1000 * ours:.1f} ms, {theirs / ours:.0f}× faster than scikit-image")


def prediction(data: Path, scratch: Path, method: str) -> None:
    paths = sorted(data.glob("*/*"))
    pixels = [np.asarray(Image.open(paths[0]))]
    model = fitted(paths, method=method).set_params(n_jobs=1)
    model.save(scratch / "model.lbpm")
    # In turns, since other load on the machine changes both.
    ours, theirs = [], []
    for _ in range(15):
        from_cpp = json.loads(subprocess.check_output([FROM_CPP, scratch / "model.lbpm", paths[0]]))
        theirs.append(from_cpp["seconds"])
        seconds = timeit.repeat(lambda: model.predict(pixels), number=1, repeat=from_cpp["runs"])
        ours.append(statistics.median(seconds))
    python, cpp = statistics.median(ours), statistics.median(theirs)
    print(f"{method}: {1000 * python:.2f} ms from Python, {1000 * cpp:.2f} ms from C++: {python / cpp:.2f}×")


def workers(data: Path, scratch: Path, method: str) -> None:
    paths = sorted(write_thumbnails(data, scratch / "thumbnails", THUMBNAILS).glob("*/*"))
    seconds = []
    for count in (1, 2):
        with LocalCluster(n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
            with Client(cluster) as client:
                start = time.perf_counter()
                fitted(paths, client, method=method, n_jobs=1, landmarks=LANDMARKS)
                seconds.append(time.perf_counter() - start)
    print(f"{method}: {seconds[0]:.0f} s on one worker, {seconds[1]:.0f} s on two: {seconds[0] / seconds[1]:.2f}×")


if __name__ == "__main__":
    classic_codes(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        for measure in (prediction, workers):
            measure(Path(sys.argv[1]), Path(folder), sys.argv[2])
