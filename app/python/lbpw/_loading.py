from __future__ import annotations

import json
from typing import Any

import numpy as np

from lbpw import _core
from lbpw._base import parameters_of
from lbpw._classifier import LBPClassifier
from lbpw._images import Path, existing
from lbpw._inspector import LBPInspector
from lbpw._regressor import LBPRegressor
from lbpw._segmenter import LBPSegmenter


def parameters_in(summary: dict[str, Any]) -> dict[str, Any]:
    """Those that any model file gives."""
    experiment = summary["experiment"]
    method, task, chosen = experiment["methods"][0], experiment.get("task"), dict(experiment["classifier"])
    parameters = {"method": method, "random_state": experiment["seed"], **parameters_of(experiment["preprocessing"])}
    if task == "inspect":
        region = summary["region"]
        marks = None if region is None else np.frombuffer(region["pixels"], np.uint8).reshape(region["rows"], -1)
        parameters.update(false_alarm_rate=summary["false_alarm_rate"], region=marks, min_area=summary["min_area"],
                          pixel_size=experiment.get("pixel_size"))
    if task == "regress":
        own = ("cost", "gamma", "pca", "landmarks") if _core.takes_classifier(method) else ("landmarks",)
        parameters.update({name: chosen.get(name) for name in own})
    if task is None:
        chosen["classifier"] = chosen.pop("kind")
        parameters.update(chosen if _core.takes_classifier(method) else {}, landmarks=chosen.get("landmarks"))
    return parameters


def load(path: Path, network: Path | None = None) -> Any:
    """The fitted estimator, such as an `LBPClassifier`, in a model file, whichever program wrote it.

    Unlike a pickle, a model file runs no code, and later versions still read it. `network` says where the model's
    pretrained network is, if it has moved.
    """
    model, notes = _core.load(existing(path), b"" if network is None else existing(network))
    summary, own = model.summary(), json.loads(notes.get("python", "{}"))
    parameters = parameters_in(summary)
    parameters.update({name: (dict if name == "class_weight" else tuple)(value) if isinstance(value, list) else value
                       for name, value in own.get("parameters", {}).items()})
    classes = np.array(own["classes"], own["type"]) if "classes" in own else None
    task = summary["experiment"].get("task")
    if task == "regress":
        return LBPRegressor(**parameters)._adopt(model)
    if task == "segment":
        like: Any = () if classes is None else (classes.dtype, classes.ndim == 2)
        return LBPSegmenter(**parameters)._adopt(model, *like)
    if task == "inspect":
        return LBPInspector(**parameters)._adopt(model, np.array(["defective", "good"]) if classes is None else classes)
    if classes is None:
        names, label_type = np.array(summary["classes"]), notes.get("label_type")
        classes = np.sort(names == "True" if label_type == "bool" else names.astype(label_type or str))
    return LBPClassifier(**parameters)._adopt(model, classes)
