from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lbpw import _core
from lbpw._base import Progress, Seed, control_of, experiment_of, preprocessing_of, seed_of, warn, whole
from lbpw._images import Batch, ChannelAxis, Image, Images, Path, encoded, existing, is_path, names_of
from lbpw._inspector import good_index, to_inspect
from lbpw._regressor import to_regress
from lbpw._segmenter import all_labels_of, to_segment


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What `evaluate` found. Each of the lists goes straight into `pandas.DataFrame`.

    Attributes
    ----------
    methods : list of dict
        name, `metric` with low and high (its 95% interval), sd, and the task's other figures: balanced_accuracy,
        macro_f1 and kappa; rmse, r2 and coverage; accuracy;
        or pixel_auroc, false_alarm_rate, detection_rate and threshold.
    comparisons : list of dict
        For each pair: first, second, difference, test, p_value, adjusted_p_value, within_noise, verdict.
    predictions : list of dict
        For each test outcome: method, trial (from 1), sample, path; then label, predicted and confidence; a segmenter's
        accuracy and mean_iou; an inspector's label, predicted and score; or a regressor's label, predicted, low and
        high.
    report : dict
        The result as `lbpw evaluate --json` prints it.
    metric : str
        What the methods are compared by: "accuracy", "mae", "mean_iou" or "image_auroc".
    """

    methods: list[dict[str, Any]]
    comparisons: list[dict[str, Any]]
    predictions: list[dict[str, Any]]
    report: dict[str, Any]
    metric: str = "accuracy"

    def __repr__(self) -> str:
        def share(value: float | None) -> str:
            return "?" if value is None else f"{value:.3g}" if self.metric == "mae" else f"{value:.1%}"
        lines = [f"{one['name']}: {share(one[self.metric])} ({share(one['low'])} to {share(one['high'])})"
                 for one in self.methods]
        return "\n".join(lines + [pair["verdict"] for pair in self.comparisons])


def holds_images(y: Any) -> bool:
    return y is not None and any(len(getattr(one, "shape", ())) > 1 for one in getattr(y, "values", y)[:1])


def holds_measurements(y: Any) -> bool:
    values = np.asarray(y)
    return values.dtype.kind == "f" and bool((values % 1 > 0).any())


def evaluation_of(found: dict[str, Any], given_as: dict[str, Any]) -> Evaluation:
    """`given_as` has the caller's label for each name of a class."""
    report, metric, samples = found["report"], found["metric"], found["dataset"]["samples"]
    methods = [{"name": one["name"], metric: one[metric],
                **dict(zip(("low", "high"), one[metric + "_interval"] or (None, None))),
                **{name: value for name, value in one.items()
                   if name != "method" and not name.endswith("_interval") and not isinstance(value, list)}}
               for one in report["methods"]]
    shown = [given_as.get(name, name) for name in report["classes"]]
    verdicts = [given_as.get(name, name) for name in ("good", "defective")]
    verdicts.append("invalid" if isinstance(verdicts[1], str) else verdicts[1])
    images = (image for one in report["methods"] for image in one.get("images", ()))
    predictions = []
    for method, trial, sample, predicted, scores in found["outcomes"]:
        path, label = samples[sample][:2]
        row = {"method": method, "trial": trial, "sample": sample, "path": path}
        if report["task"] == "classify":
            row.update(label=shown[label], predicted=shown[predicted], confidence=scores[predicted])
        elif report["task"] == "regress":
            row.update(zip(("label", "predicted", "low", "high"), (found["dataset"]["values"][sample], *scores)))
        elif report["task"] == "inspect":
            row.update(label=shown[label], predicted=verdicts[predicted], score=scores[0])
        else:
            row.update(next(images))
        predictions.append(row)
    comparisons = [{"first": pair["first"], "second": pair["second"], **pair} for pair in report["comparisons"]]
    return Evaluation(methods, comparisons, predictions, report, metric)


def evaluate(X: Images | Path, y: Any = None, *, task: str | None = None, methods: str | Sequence[str] | None = None,
             groups: ArrayLike | None = None, group_pattern: str | None = None, masks: Images | None = None,
             scribbles: bool = False, defects: Images | None = None, region: Image | None = None,
             false_alarm_rate: float | None = None, folds: int | None = None,
             repeats: int | None = None, train_per_class: int | None = None, leave_group_out: bool = False,
             classifier: str | None = None, cost: float | None = None, gamma: float | None = None,
             pca: int | None = None, neighbours: int | None = None, search: bool = False,
             resize: int | tuple[int, int] | None = None, tan_triggs: bool = False, bands: Sequence[int] | None = None,
             pixel_range: tuple[float, float] | None = None, channel_axis: ChannelAxis = "auto", random_state: Seed = 1,
             n_jobs: int | None = None, progress: Progress = False, target: str | None = None) -> Evaluation:
    """Trains and tests methods on the same splits, and compares them, as `lbpw evaluate` does.

    `X` is the path of a dataset, or images with the `y` that the task's estimator takes. `task` is "classify",
    "regress", "segment" or "inspect"; by default what the dataset's layout or the labels are for. `target` names a
    manifest's column of numbers. The `methods` are by default "mcmi", "mmcmi" and "lbp" for classifying, and else
    "auto".

    Duplicates stay on one side of each split, and so do `groups`, which `group_pattern` finds in a dataset's file
    names. The splits are `folds` stratified folds, dealt anew if there are `repeats`; or `repeats` draws of
    `train_per_class` samples, or of half, of each class; or one for each group. By default they are the dataset's own,
    or else five folds. The other parameters are those of the estimators.
    """
    kinds = {"folds": folds is not None,
             "repeats": (repeats is not None and folds is None) or train_per_class is not None,
             "leave-group-out": leave_group_out}
    chosen = [kind for kind, given in kinds.items() if given] or ["auto"]
    if len(chosen) > 1:
        raise ValueError(f"Choose one way to split, not {' and '.join(chosen)}.")
    counts = {"folds": folds, "repeats": repeats, "train_per_class": train_per_class}
    protocol: dict[str, Any] = {name: whole(name, count) for name, count in counts.items() if count is not None}
    protocol["kind"] = "repeated-folds" if folds is not None and repeats is not None else chosen[0]

    data, batch = {}, None
    given_as: dict[str, Any] = {}
    if is_path(X):
        if scribbles or any(one is not None for one in (y, groups, masks, defects)):
            raise ValueError("A dataset's path brings its own labels and masks, and group_pattern gives its groups.")
        data = {"path": os.fsdecode(existing(X)), "group_pattern": group_pattern or "", "target": target or ""}
        task = task or ("regress" if target else _core.task_of(existing(X)))
    elif target is not None:
        raise ValueError("target is for a manifest's path. Give y.")
    elif group_pattern is not None:
        raise ValueError("group_pattern is for a dataset's path. Give groups.")
    else:
        batch = Batch.of(X, masks, channel_axis, groups)
        task = task or ("inspect" if defects is not None else "segment" if holds_images(y) else
                        "regress" if holds_measurements(y) else "classify")
    only_for: dict[str, dict[str, Any]] = {
        "classify": dict(classifier=classifier, cost=cost, gamma=gamma, pca=pca, neighbours=neighbours,
                         search=search or None),
        "segment": dict(scribbles=bool(scribbles) or None),
        "inspect": dict(defects=defects, region=region, false_alarm_rate=false_alarm_rate)}
    if task == "regress":
        only_for[task] = {name: only_for["classify"].pop(name) for name in ("cost", "gamma", "pca")}
    own: Any = only_for.pop(task, None)
    if own is None:
        raise ValueError(f"task is 'classify', 'regress', 'segment' or 'inspect', not {task!r}.")
    for other, parameters in only_for.items():
        for name in (name for name, value in parameters.items() if value is not None):
            raise ValueError(f"{name} is for task={other!r}, not {task!r}.")
    own.pop("defects", None)

    if batch is not None and task == "segment":
        batch = to_segment(batch, all_labels_of(y, batch, scribbles))
    elif batch is not None and task == "inspect":
        batch, answers = to_inspect(batch, y, defects)
        given_as = {"good": answers[good_index(answers)].item(), "defective": answers[1 - good_index(answers)].item()}
    elif batch is not None and task == "regress":
        batch = to_regress(batch, y)
    elif batch is not None:
        classes = encoded(y, len(batch))[0]
        batch, given_as = batch.labelled(y), dict(zip(map(os.fsdecode, names_of(classes)), classes.tolist()))
    settings = experiment_of([methods] if isinstance(methods, str) else methods,
                             preprocessing_of(bands, pixel_range, resize, tan_triggs), seed_of(random_state), task,
                             protocol=protocol, data=data, **own)
    found = _core.evaluate(settings, None if batch is None else batch.samples(), control_of(progress, n_jobs))
    for skipped in found["dataset"]["skipped"]:
        warn(f"Skipped {skipped['path']}. {skipped['reason']}")
    return evaluation_of(found, given_as)
