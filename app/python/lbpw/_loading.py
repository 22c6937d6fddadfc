from __future__ import annotations

import json
from typing import Any

import numpy as np

from lbpw import _core
from lbpw._base import parameters_of
from lbpw._classifier import LBPClassifier
from lbpw._images import Path, existing
from lbpw._inspector import LBPInspector
from lbpw._segmenter import LBPSegmenter


def classifier_parameters(experiment: dict[str, Any]) -> dict[str, Any]:
    chosen = dict(experiment["classifier"])
    chosen["classifier"] = chosen.pop("kind")
    return {**(chosen if _core.takes_classifier(experiment["methods"][0]) else {}), "method": experiment["methods"][0],
            "landmarks": chosen.get("landmarks"), "random_state": experiment["seed"]}


def load(path: Path) -> Any:
    """The fitted `LBPClassifier`, `LBPSegmenter` or `LBPInspector` in a model file, whichever program wrote it.

    Unlike a pickle, a model file runs no code, and later versions still read it.
    """
    model, text, label_type = _core.load(existing(path))
    summary, notes = model.summary(), json.loads(text)
    given = {name: (dict if name == "class_weight" else tuple)(value) if isinstance(value, list) else value
             for name, value in notes.get("parameters", {}).items()}
    classes = np.array(notes["classes"], notes["type"]) if notes else None
    if isinstance(model, _core.Model):
        if classes is None:
            names = np.array(summary["classes"])
            classes = np.sort(names == "True" if label_type == "bool" else names.astype(label_type or str))
        experiment = summary["experiment"]
        parameters = {**parameters_of(experiment["preprocessing"]), **classifier_parameters(experiment), **given}
        return LBPClassifier(**parameters)._adopt(model, classes)
    parameters = {**parameters_of(summary["preprocessing"]), **given}
    if isinstance(model, _core.Segmenter):
        like: Any = () if classes is None else (classes.dtype, classes.ndim == 2)
        return LBPSegmenter(**parameters)._adopt(model, *like)
    inspector = LBPInspector(**{"false_alarm_rate": summary["false_alarm_rate"], **parameters}, region=model.region())
    return inspector._adopt(model, np.array(["defective", "good"]) if classes is None else classes)
