#!/usr/bin/env python3
"""Times the Python package: a prediction beside the same from C++, and training on one and on two Dask workers.

Usage: python_package.py CLASS_FOLDERS METHOD, with lbpw[dask] and Pillow installed.
Build bench_prediction_time first.
"""
import json
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster
from PIL import Image
from thumbnails import write_thumbnails

from lbpw import LBPClassifier

FROM_CPP = Path(__file__).resolve().parents[1] / "build/release/bin/bench_prediction_time"
THUMBNAILS = 84_000
LANDMARKS = 2000


def fitted(paths: list[Path], client: Client | None = None, *, method: str, n_jobs: int | None = None,
           landmarks: int | None = None) -> LBPClassifier:
    model = LBPClassifier(method, n_jobs=n_jobs, landmarks=landmarks, random_state=1)
    return model.fit(paths, [path.parent.name for path in paths], client=client)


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
    with tempfile.TemporaryDirectory() as folder:
        for measure in (prediction, workers):
            measure(Path(sys.argv[1]), Path(folder), sys.argv[2])
