#!/usr/bin/python3
"""Runs lbpw's segmenter and inspector beside their peers in this folder, and prints a line for each.

  pixels.py segment DATA...   Each is a dataset, or a folder of datasets whose figures are averaged.
  pixels.py inspect DATA...   In MVTec's layout. Also with the good test images 20% darker and brighter.

It needs python3-opencv, python3-skimage and python3-sklearn. Times are of whole commands, start-up included.
"""

import argparse
import json
import resource
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2

HERE = Path(__file__).parent


@dataclass
class Run:
    output: Any
    seconds: float
    cpu_seconds: float


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: object) -> Run:
    start, worked = time.perf_counter(), children_cpu_seconds()
    output = subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE).stdout
    return Run(json.loads(output), time.perf_counter() - start, children_cpu_seconds() - worked)


def report(data: Path, name: str, results: list[Any], runs: list[Run]) -> None:
    keys = ("accuracy", "mean_iou", "image_auroc", "pixel_auroc", "false_alarm_rate", "detection_rate")
    means = [f"{key} {100 * statistics.mean(one[key] for one in results):.1f}" for key in keys if key in results[0]]
    times = f"{sum(one.seconds for one in runs):.1f} s, {sum(one.cpu_seconds for one in runs):.1f} s of CPU"
    print(f"{data.name:15}{name:9}{', '.join(means)}; {times}", flush=True)


def compare(options: argparse.Namespace, data: Path, peer: str) -> None:
    problems = [data] if (data / "train").exists() else sorted(data.iterdir())
    for method in options.methods.split(","):
        flags = ("--task", options.task, "--method", method, "--json")
        runs = [run(options.lbpw, "evaluate", problem, *flags) for problem in problems]
        report(data, method, [one.output["methods"][0] for one in runs], runs)
    if not options.no_peer:
        theirs = run(HERE / peer, *problems)
        report(data, "peer", [theirs.output], [theirs])


def inspect_good_images(lbpw: Path, data: Path, scratch: Path) -> None:
    model = scratch / "model.lbpm"
    training = run(lbpw, "train", data, "-o", model, "--json")
    print(f"{data.name:15}training {training.seconds:.1f} s, {training.cpu_seconds:.1f} s of CPU")
    for gain in (0.8, 1.2, 1.0):
        folder = scratch / str(gain)
        folder.mkdir()
        for file in data.glob("test/good/*"):
            pixels = cv2.convertScaleAbs(cv2.imread(str(file), cv2.IMREAD_UNCHANGED), alpha=gain)
            cv2.imwrite(str(folder / f"{file.stem}.png"), pixels)
        found = run(lbpw, "predict", model, folder, "--json", "--threads", 1)
        labels = [one["label"] for one in found.output["predictions"]]
        print(f"{data.name:15}exposure × {gain}: {labels.count('defective')} false alarms of {len(labels)}")

    files = sorted(folder.iterdir())
    one = run(lbpw, "predict", model, files[0], "--json", "--threads", 1)
    inspecting = (found.cpu_seconds - one.cpu_seconds) / (len(files) - 1)
    start = time.process_time()
    for file in files:
        cv2.imread(str(file), cv2.IMREAD_UNCHANGED)
    decoding = (time.process_time() - start) / len(files)
    print(f"{data.name:15}an image takes {1000 * inspecting:.1f} ms of CPU, {inspecting / decoding:.0f} × its decoding")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=("segment", "inspect"))
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--lbpw", type=Path, default=HERE.parent / "build/release/bin/lbpw")
    parser.add_argument("--methods", default="auto", help="mcmi,fixed,filters shows what the structures add")
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    for data in options.data:
        compare(options, data, "skimage_segmentation.py" if options.task == "segment" else "gaussian_inspection.py")
        if options.task == "inspect":
            with tempfile.TemporaryDirectory() as scratch:
                inspect_good_images(options.lbpw, data, Path(scratch))


if __name__ == "__main__":
    main()
