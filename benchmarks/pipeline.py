#!/usr/bin/python3
"""Times whole lbpw commands, start-up included, beside what they are measured against.

Build first:
  cmake --preset release -DLBPW_BENCHMARKS=ON && cmake --build build/release --target lbpw bench_decode_only

The peer is skimage_pipeline.py, or any program that takes class folders, runs the same experiment and prints JSON.
The cases `scale` and `large-files` need python3-opencv, and `large-sets` python3-pil.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any


@dataclass
class Run:
    seconds: float
    peak_mib: float
    output: Any


def run_once(command: list[object]) -> Run:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise SystemExit(f"Failed: {process.args!r}")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 1024, json.load(output))


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options = options
        self.scratch = scratch

    def path(self, name: str) -> Path:
        path: Path | None = getattr(self.options, name.replace("-", "_"))
        if path is None:
            raise SystemExit(f"This case needs --{name}.")
        return path

    def measure(self, title: str, command: list[object], once: bool = False) -> Run:
        """The median time and the largest peak of memory."""
        runs = [run_once(command) for _ in range(1 if once else self.options.runs)]
        run = Run(statistics.median(r.seconds for r in runs), max(r.peak_mib for r in runs), runs[0].output)
        scored = run.output.get("methods", [run.output])[0]
        accuracy = f"  {scored['accuracy']:.2%}" if "accuracy" in scored else ""
        print(f"  {title:<48}{run.seconds:8.2f} s {run.peak_mib:7.0f} MiB{accuracy}", flush=True)
        return run

    def lbpw(self, title: str, *arguments: object, once: bool = False, threads: int = 0) -> Run:
        common = ["--json", "--threads", threads or self.options.threads]
        return self.measure(title, [self.options.bin / "lbpw", *arguments, *common], once)

    def decode(self, title: str, path: Path, threads: int = 0) -> Run:
        return self.measure(title, [self.options.bin / "bench_decode_only", path, threads or self.options.threads])

    def train(self, data: Path, *flags: str) -> Path:
        model = self.scratch / "model.lbpm"
        self.lbpw(f"train {' '.join(flags)}", "train", data, *flags, "-o", model, once=True)
        return model

    @cached_property
    def peer(self) -> Run:
        return self.measure("the peer on land-use", [self.path("peer"), self.path("land-use")], once=True)


def compare(title: str, ratio: float, target: str) -> None:
    print(f"  = {title}: {ratio:.2f} (target: {target})", flush=True)


def evaluate(bench: Bench) -> None:
    ours = bench.lbpw("evaluate mcmi", "evaluate", bench.path("land-use"), "--preset", "land-use", "--method", "mcmi")
    compare("the peer's time over ours", bench.peer.seconds / ours.seconds, "at least 10, in under 1024 MiB")


def learn(bench: Bench) -> None:
    ours = bench.lbpw("learn on 31 patches", "learn", bench.path("land-use"), "--layout", "pyramid")
    compare("learning over decoding", ours.seconds / bench.decode("decode", bench.path("land-use")).seconds, "1.25")


def predict(bench: Bench) -> None:
    data = bench.path("land-use")
    ours = bench.lbpw("predict", "predict", bench.train(data, "--preset", "land-use"), data)
    compare("predicting over decoding", ours.seconds / bench.decode("decode", data).seconds, "2")


def joint(bench: Bench) -> None:
    pairwise, whole = (
        bench.lbpw(f"learn {name}", "learn", bench.path("land-use"), "--selector", name) for name in ("mcmi", "joint")
    )
    compare("joint's time over MCMI's", whole.seconds / pairwise.seconds, "5")
    gain = whole.output["structures"][0]["true_mi"] / pairwise.output["structures"][0]["true_mi"]
    compare("joint's information over MCMI's", gain, "at least 1.2")


def sample_mi(bench: Bench) -> None:
    pairwise, by_samples = (
        bench.lbpw(f"learn {name}", "learn", bench.path("land-use"), "--selector", name)
        for name in ("mcmi", "sample-mi")
    )
    compare("Sample-MI's time over MCMI's", by_samples.seconds / pairwise.seconds, "4")


def faces(bench: Bench) -> None:
    ours = bench.lbpw("evaluate mcmi", "evaluate", bench.path("yale-b"), "--preset", "hkpu-nir", "--method", "mcmi")
    compare("our time over the peer's", ours.seconds / bench.peer.seconds, "0.33")


def clips(bench: Bench) -> None:
    data, per_class = bench.scratch / "clips", bench.options.clips_per_class
    size = ["--classes", 36, "--per-class", per_class, "--size", "50x50x50"]
    bench.lbpw(f"generate {36 * per_class} clips", "sample", data, *size, once=True)
    ours = bench.lbpw("five trials at 16 bits", "evaluate", data, "--preset", "dyntex++", "--method", "mcmi", once=True)
    compare("GiB", ours.peak_mib / 1024, "4")


def write_copies(source: Path, target: Path, copies: int) -> Path:
    """Each copy of an image is rolled by another distance, so that no two are duplicates."""
    cv2, numpy = import_module("cv2"), import_module("numpy")
    for file in sorted(source.glob("*/*")):
        image = cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)
        folder = target / file.parent.name
        folder.mkdir(parents=True, exist_ok=True)
        for copy in range(copies):
            cv2.imwrite(str(folder / f"{file.stem}-{copy}.png"), numpy.roll(image, (23 * copy, 37 * copy), (0, 1)))
    return target


def scale(bench: Bench) -> None:
    # In other processes, because a command's peak of memory starts from that of the process that runs it.
    with ProcessPoolExecutor() as pool:
        targets = [bench.scratch / "x1", bench.scratch / "x10"]
        small, large = pool.map(write_copies, [bench.path("land-use")] * 2, targets, [1, 10])
    model = bench.train(small, "--preset", "land-use")
    commands: list[list[object]] = [["learn", "--layout", "pyramid"], ["predict", model]]
    for command in commands:
        one, ten = (bench.lbpw(f"{command[0]} {data.name}", *command, data) for data in (small, large))
        compare("ten times the images over one", ten.seconds / one.seconds, "11")
    bench.lbpw("learn x10 with a budget of 256M", *commands[0], large, "--pixel-budget", "256M", once=True)
    ours = bench.lbpw("evaluate x10, the whole preset", "evaluate", large, "--preset", "land-use", once=True)
    compare("GiB", ours.peak_mib / 1024, "4")


def auto(bench: Bench) -> None:
    data = bench.path("land-use")
    ours = bench.lbpw("evaluate auto", "evaluate", data, "--method", "auto", "--folds", 5, once=True)
    compare("our time over the peer's", ours.seconds / bench.peer.seconds, "1.2, in under 3072 MiB")


def auto_prediction(bench: Bench) -> None:
    """The cost of one more image on one thread: a class folder less its first file."""
    data = bench.path("land-use")
    model = bench.train(data, "--method", "auto")
    file = min(data.glob("*/*"))
    paths = (file, file.parent)
    one, folder = (bench.lbpw(f"predict {path.name}", "predict", model, path, threads=1).seconds for path in paths)
    one_decoded, folder_decoded = (bench.decode(f"decode {path.name}", path, threads=1).seconds for path in paths)
    if folder <= one or folder_decoded <= one_decoded:
        raise SystemExit(f"{file.parent} has too few images to tell their time from noise.")
    print(f"  = the model: {model.stat().st_size / 1e6:.1f} MB (target: 10)")
    compare("one more prediction over its decoding", (folder - one) / (folder_decoded - one_decoded), "4")


def write_large_files(images: Path, clips: Path, target: Path) -> None:
    """Mosaics of 16 and 24 megapixels, and a second of a clip enlarged to 1080p."""
    cv2, numpy = import_module("cv2"), import_module("numpy")
    tiles = [cv2.resize(cv2.imread(str(file)), (250, 250)) for file in sorted(images.glob("*/*"))[::5]]
    mosaic = numpy.vstack([numpy.hstack(tiles[24 * row:24 * row + 24]) for row in range(16)])
    cv2.imwrite(str(target / "16.jpg"), mosaic[:, :4000])
    cv2.imwrite(str(target / "24.jpg"), mosaic)
    source = cv2.VideoCapture(str(min(clips.glob("*/*"))))
    video = cv2.VideoWriter(str(target / "1080.mp4"), cv2.VideoWriter_fourcc(*"mp4v"), 30, (1920, 1080))
    for _ in range(30):
        video.write(cv2.resize(source.read()[1], (1920, 1080)))
    video.release()


def large_files(bench: Bench) -> None:
    """Predictions and maps of single files, on one thread and with start-up."""
    images, clips = bench.path("land-use-colour"), bench.path("hockey")
    with ProcessPoolExecutor() as pool:
        pool.submit(write_large_files, images, clips, bench.scratch).result()
    small = bench.scratch / "small"
    bench.lbpw("generate small images", "sample", small, once=True)
    jobs = [(small, "mcmi", min(small.glob("*/*"))), (clips, "auto", Path("1080.mp4")),
            (images, "auto", Path("24.jpg"))]
    for data, method, file in jobs:
        model = bench.train(data, "--method", method)
        bench.lbpw(f"predict {file.name}", "predict", model, bench.scratch / file, threads=1)
    for flags in (["--method", "auto"], ["--preset", "land-use"], ["--method", "mcmi"]):
        model = bench.train(images, *flags)
        calls = (["predict"], ["evidence"], ["class-map"], ["class-map", "--stride", "256"])
        one, *maps = (bench.lbpw(" ".join(call), *call, model, bench.scratch / "16.jpg", threads=1) for call in calls)
        for call, run in zip(calls[1:], maps):
            compare(f"{' '.join(call)} over a prediction", run.seconds / one.seconds, "3")


def large_sets(bench: Bench) -> None:
    write = import_module("thumbnails").write_thumbnails
    counts = {"test": 8400, "small": 21_000, "large": 210_000}
    with ProcessPoolExecutor() as pool:
        test, small, large = pool.map(write, [bench.path("land-use")] * 3, [bench.scratch / name for name in counts],
                                      counts.values(), [True, False, False])

    def trained(data: Path, *flags: object) -> tuple[Run, float]:
        model = bench.scratch / "model.lbpm"
        run = bench.lbpw(" ".join(map(str, ["train", data.name, *flags])), "train", data, "--group-pattern", "^(.*)-",
                         *flags, "-o", model, once=True)
        tested = bench.lbpw(f"test it: {model.stat().st_size / 1e6:.0f} MB", "evaluate", test, "--model", model,
                            once=True)
        return run, tested.output["methods"][0]["accuracy"]

    (one, by_landmarks), (_, exact), (ten, _) = trained(small), trained(small, "--landmarks", 21_000), trained(large)
    compare("points below the exact kernel", 100 * (exact - by_landmarks), "1")
    compare("ten times the images over one", ten.seconds / one.seconds, "12, in under 4096 MiB")


def networks(bench: Bench) -> None:
    splits, probe = bench.scratch / "splits.csv", Path(__file__).with_name("linear_probe.py")
    for name, *protocol in (["land-use-colour"], ["kth-tips"], ["kth-tips", "--train-per-class", "5"]):
        data = bench.path(name)
        bench.lbpw(" ".join(["auto on", name, *protocol]), "evaluate", data, "--method", "auto", *protocol, "--splits",
                   splits, once=True)
        for network in ("timm/resnet18.a1_in1k", "facebook/dinov2-small"):
            bench.measure(network, [bench.path("torch-python"), probe, network, data, splits], once=True)


CASES: dict[str, Callable[[Bench], None]] = {
    case.__name__.replace("_", "-"): case
    for case in (evaluate, learn, predict, joint, sample_mi, faces, clips, scale, auto, auto_prediction, large_files,
                 large_sets, networks)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--case", nargs="+", choices=CASES, default=list(CASES), help="all unless given")
    parser.add_argument("--land-use", type=Path, help="UC Merced Land Use, as class folders of grey PNG files")
    parser.add_argument("--yale-b", type=Path, help="Extended Yale B, as class folders")
    parser.add_argument("--land-use-colour", type=Path, help="the same in colour")
    parser.add_argument("--kth-tips", type=Path, help="KTH-TIPS, as class folders")
    parser.add_argument("--hockey", type=Path, help="Hockey Fight, as class folders")
    parser.add_argument("--torch-python", type=Path, help="an interpreter that can run linear_probe.py")
    parser.add_argument("--peer", type=Path, default=Path(__file__).with_name("skimage_pipeline.py"))
    parser.add_argument("--bin", type=Path, default=Path(__file__).resolve().parents[1] / "build/release/bin")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--runs", type=int, default=3, help="of each short command; the median counts")
    parser.add_argument("--clips-per-class", type=int, default=100)
    options = parser.parse_args()
    print("A target is an upper limit unless it says otherwise.")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for name in options.case:
            print(name, flush=True)
            CASES[name](bench)


if __name__ == "__main__":
    main()
