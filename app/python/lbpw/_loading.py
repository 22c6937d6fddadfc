from __future__ import annotations

from typing import Any

import numpy as np

from lbpw import _core
from lbpw._base import parameters_of
from lbpw._classifier import LBPClassifier
from lbpw._images import Path, existing
from lbpw._inspector import LBPInspector
from lbpw._segmenter import LBPSegmenter


def classifier_of(model: _core.Model, label_type: str) -> LBPClassifier:
    summary = model.summary()
    experiment = summary["experiment"]
    method = experiment["methods"][0]
    chosen = dict(experiment["classifier"], classifier=experiment["classifier"]["kind"])
    del chosen["kind"]
    parameters = {**parameters_of(experiment["preprocessing"]), **(chosen if _core.takes_classifier(method) else {})}
    parameters["landmarks"] = chosen.get("landmarks")
    names = np.array(summary["classes"])
    classes = names == "True" if label_type == "bool" else names.astype(label_type or str)
    return LBPClassifier(method, random_state=experiment["seed"], **parameters)._adopt(model, np.sort(classes))


def load(path: Path) -> Any:
    """The fitted `LBPClassifier`, `LBPSegmenter` or `LBPInspector` in a model file, whichever program wrote it.

    Unlike a pickle, a model file runs no code, and later versions still read it.
    """
    model, label_type = _core.load(existing(path))
    if isinstance(model, _core.Model):
        return classifier_of(model, label_type)
    summary = model.summary()
    parameters = parameters_of(summary["preprocessing"])
    if isinstance(model, _core.Segmenter):
        return LBPSegmenter(**parameters)._adopt(model)
    inspector = LBPInspector(false_alarm_rate=summary["false_alarm_rate"], **parameters)
    return inspector._adopt(model, np.array(["good", "defective"]))
