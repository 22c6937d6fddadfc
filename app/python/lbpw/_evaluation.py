from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from lbpw import _core
from lbpw._base import Progress, Seed, control_of, experiment_of, preprocessing_of, seed_of, warn, whole
from lbpw._images import Batch, ChannelAxis, Images, Path, encoded, existing, is_path, names_of


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What `evaluate` found. Each of the lists goes straight into `pandas.DataFrame`.

    Attributes
    ----------
    methods : list of dict
        name, accuracy, low and high (its 95% interval), sd, balanced_accuracy, macro_f1, kappa.
    comparisons : list of dict
        For each pair: first, second, difference, test, p_value, adjusted_p_value, within_noise, verdict.
    predictions : list of dict
        For each test outcome: method, trial (from 1), sample, path, label, predicted, confidence.
    report : dict
        The result as `lbpw evaluate --json` prints it.
    """

    methods: list[dict[str, Any]]
    comparisons: list[dict[str, Any]]
    predictions: list[dict[str, Any]]
    report: dict[str, Any]

    def __repr__(self) -> str:
        lines = [f"{one['name']}: {one['accuracy']:.1%} ({one['low']:.1%} to {one['high']:.1%})"
                 for one in self.methods]
        return "\n".join(lines + [pair["verdict"] for pair in self.comparisons])


def evaluate(X: Images | Path, y: ArrayLike | None = None, *, methods: str | Sequence[str] = ("mcmi", "mmcmi"),
             groups: ArrayLike | None = None, masks: Images | None = None, folds: int | None = None,
             repeats: int | None = None, train_per_class: int | None = None, leave_group_out: bool = False,
             classifier: str | None = None, cost: float | None = None, gamma: float | None = None,
             pca: int | None = None, neighbours: int | None = None, search: bool = False,
             resize: int | tuple[int, int] | None = None, tan_triggs: bool = False, bands: Sequence[int] | None = None,
             pixel_range: tuple[float, float] | None = None, channel_axis: ChannelAxis = "auto", random_state: Seed = 1,
             n_jobs: int | None = None, progress: Progress = False) -> Evaluation:
    """Trains and tests classifying methods on the same splits, and compares them, as `lbpw evaluate` does.

    `X` is images with their labels `y`, or the path of a dataset. Samples of one of `groups`, and copies, stay on one
    side of each split. The splits are `folds` stratified folds; or `repeats` draws of `train_per_class` samples, or of
    half, of each class; or one for each group. By default they are the dataset's own, or else five folds.
    The other parameters are those of `LBPClassifier`.
    """
    kinds = {"folds": folds is not None, "repeats": repeats is not None or train_per_class is not None,
             "leave-group-out": leave_group_out}
    chosen = [kind for kind, given in kinds.items() if given] or ["auto"]
    if len(chosen) > 1:
        raise ValueError(f"Choose one way to split, not {' and '.join(chosen)}.")
    counts = {"folds": folds, "repeats": repeats, "train_per_class": train_per_class}
    protocol: dict[str, Any] = {name: whole(name, count) for name, count in counts.items() if count is not None}
    protocol["kind"] = chosen[0]

    data, samples, given_as = {}, None, {}
    if is_path(X):
        if y is not None or groups is not None or masks is not None:
            raise ValueError("A dataset's path brings its own labels, groups and masks.")
        data["path"] = os.fsdecode(existing(X))
    else:
        batch = Batch.of(X, masks, channel_axis, groups)
        classes, labels = encoded(y, len(batch))
        samples = batch.labelled(classes[labels]).samples()
        given_as = dict(zip(map(os.fsdecode, names_of(classes)), classes.tolist()))
    settings = experiment_of([methods] if isinstance(methods, str) else methods,
                             preprocessing_of(bands, pixel_range, resize, tan_triggs), seed_of(random_state),
                             classifier=classifier, cost=cost, gamma=gamma, pca=pca, neighbours=neighbours,
                             search=search, protocol=protocol, data=data)
    found = _core.evaluate(settings, samples, control_of(progress, n_jobs))

    report, rows = found["report"], found["dataset"]["samples"]
    for skipped in found["dataset"]["skipped"]:
        warn(f"Skipped {skipped['path']}. {skipped['reason']}")
    shown = [given_as.get(name, name) for name in report["classes"]]
    return Evaluation(
        [{"name": one["name"], "accuracy": one["accuracy"], "low": one["interval"][0], "high": one["interval"][1],
          **{name: one[name] for name in ("sd", "balanced_accuracy", "macro_f1", "kappa")}}
         for one in report["methods"]],
        [{"first": pair["first"], "second": pair["second"], **pair} for pair in report["comparisons"]],
        [{"method": method, "trial": trial, "sample": sample, "path": rows[sample][0],
          "label": shown[rows[sample][1]], "predicted": shown[predicted], "confidence": confidence}
         for method, trial, sample, predicted, confidence in found["outcomes"]],
        report)
