"""The package as a guest in a Python process."""
import ctypes
import importlib
import re
import runpy
import signal
import threading
from typing import Any

import numpy as np
from pytest import CaptureFixture, MonkeyPatch, raises
from threadpoolctl import threadpool_info, threadpool_limits
from weaves import ROOT, weaves

from lbpw import LBPClassifier, _core, _libraries

IMAGES, LABELS = weaves()


def test_other_threads_run_meanwhile_and_ctrl_c_stops_training() -> None:
    begun = threading.Event()
    fractions = []

    def note(stage: str, fraction: float) -> None:
        fractions.append(fraction)
        begun.set()

    def interrupt() -> None:
        begun.wait()
        signal.raise_signal(signal.SIGINT)
    threading.Thread(target=interrupt, daemon=True).start()
    model = LBPClassifier(progress=note)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with raises(KeyboardInterrupt):
            model.fit(*weaves(400))
    finally:
        signal.signal(signal.SIGINT, earlier)
    assert max(fractions) < 0.9 and not hasattr(model, "classes_")


def test_progress_rises_to_one_and_is_silent_by_default(capfd: CaptureFixture[str]) -> None:
    fractions: list[float] = []
    LBPClassifier("lbp", landmarks=12, progress=lambda _, fraction: fractions.append(fraction)).fit(IMAGES, LABELS)
    assert fractions == sorted(fractions) and fractions[-1] == 1
    assert tuple(capfd.readouterr()) == ("", "")
    LBPClassifier("lbp", progress=True).fit(IMAGES, LABELS)
    assert "100%" in capfd.readouterr().err


def test_threads_change_neither_the_result_nor_the_hosts_settings() -> None:
    with threadpool_limits(2):
        before = threadpool_info()
        one, many = (LBPClassifier("mcmi", n_jobs=n).fit(IMAGES, LABELS).predict_proba(IMAGES) for n in (1, None))
        assert threadpool_info() == before
    np.testing.assert_array_equal(one, many)


def test_opencv_has_no_threads_of_its_own_while_a_call_runs() -> None:
    threads_of_opencv = ctypes.CDLL(_core.__file__)._ZN2cv13getNumThreadsEv
    before, meanwhile = threads_of_opencv(), set()
    LBPClassifier("lbp", n_jobs=1, progress=lambda *_: meanwhile.add(threads_of_opencv())).fit(IMAGES, LABELS)
    assert max(meanwhile) <= 1 and threads_of_opencv() == before


def test_a_missing_library_names_its_package(monkeypatch: MonkeyPatch) -> None:
    def fail(name: str) -> Any:
        raise ImportError("libmatio.so.11: cannot open shared object file: No such file or directory")
    monkeypatch.setattr(importlib, "import_module", fail)
    with raises(ImportError, match="apt-get install libmatio11"):
        runpy.run_path(_libraries.__file__)


def test_the_worked_example_learns_its_textures(capsys: CaptureFixture[str]) -> None:
    runpy.run_path(str(ROOT / "examples/python/textures.py"))
    scores = re.findall(r"(?:Test accuracy|Mean IoU): ([\d.]+)", capsys.readouterr().out)
    assert len(scores) == 2 and min(map(float, scores)) > 0.85
