"""Trains a classifier whole, or from landmarks and the summed normal equations of shards."""
from __future__ import annotations

import functools
import os
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from sklearn.utils.class_weight import compute_class_weight

from lbpw import _core
from lbpw._images import Array, Batch
from lbpw._shards import Runner, shards_of

if TYPE_CHECKING:
    from lbpw._core import Control, Settings, Source

USUAL_SHARD_COUNT = 64


def weighted(batch: Batch, classes: Array, labels: Array, sample_weight: Any, class_weight: Any) -> Batch:
    """The samples with their labels and weights, without those that weigh nothing."""
    weights = np.asarray(1 if sample_weight is None else sample_weight, float)
    if weights.shape not in ((), (len(batch),)):
        raise ValueError(f"There are {len(batch)} images, but sample_weight has the shape {weights.shape}.")
    weights = np.broadcast_to(weights, len(batch))
    if class_weight == "balanced":
        totals = np.bincount(labels, weights)
        weights = weights * totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, 1)[labels]
    elif class_weight is not None:
        weights = weights * compute_class_weight(class_weight, classes=classes, y=classes[labels])[labels]
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError("The weights must be finite, not negative, and not all zero.")
    batch = replace(batch.labelled(classes[labels]), weights=weights.tolist())
    return batch if weights.all() else batch.part(np.flatnonzero(weights).tolist())


def train_whole(settings: Settings, batch: Batch, control: Control) -> _core.Model:
    return _core.Model.train(settings, batch.samples(), control)


def core_order(model: _core.Model, names: list[bytes]) -> list[int]:
    """For each of the model's classes, its index among `names`."""
    places = {name: index for index, name in enumerate(names)}
    return [places[os.fsencode(name)] for name in model.summary()["classes"]]


def shard_sums(pilot: _core.Model, names: list[bytes], sizes: Array, batch: Batch, control: Control) -> Array:
    return _core.shard_sums(pilot, sizes[core_order(pilot, names)].tolist(), batch.samples(), control)


def finish(pilot: _core.Model, names: list[bytes], sizes: Array, sums: Array | None, held_out_sums: Array | None,
           held_out: list[int], control: Control) -> _core.Model:
    return _core.finish(pilot, sizes[core_order(pilot, names)].tolist(), sums, held_out_sums, held_out, control)


class Sketcher:
    """The two halves of the search for duplicates: each shard is sketched, and one task compares the sketches."""

    def __init__(self, settings: str) -> None:
        self.settings = settings

    def sketches(self, sources: list[Source], control: Control) -> list[Any]:
        return _core.sketches(self.settings, sources, control)

    def keys(self, sketches: list[Any], labels: list[int], control: Control) -> list[int]:
        return _core.duplicate_keys(sketches, labels, control)


def units_of(labels: Array, groups: list[bytes] | None, duplicate_keys: list[int]) -> Array:
    """The same number for samples that a chain of groups and duplicates joins, as in the core's validation."""
    count = len(labels)
    duplicates = np.unique(np.array(duplicate_keys, np.uint64), return_inverse=True)[1]

    def joined(grouped: Array) -> Any:
        members = np.flatnonzero(grouped)
        places = np.unique(np.array(groups or [b""] * count)[members], return_inverse=True)[1]
        links = np.r_[np.arange(count), members], np.r_[count + duplicates, 2 * count + places]
        return connected_components(coo_matrix((np.ones(len(links[0])), links), (3 * count,) * 2))[1][:count]
    grouped = np.array(groups or [b""] * count) != b""
    # A class that would be a single unit ignores its groups.
    units_per_class = np.bincount(np.unique([labels, joined(grouped)], axis=1)[0])
    return np.asarray(joined(grouped & (units_per_class[labels] > 1)))


def train(settings: Settings, batch: Batch, landmarks: int, seed: int, runner: Runner) -> Any:
    """On a cluster it takes the steps that the core takes on one machine, with the same landmarks."""
    if runner.client is None or len(batch) <= landmarks:
        return runner.result(runner.call(train_whole, settings, runner.batch(batch), runner.control()))
    distinct, labels, sizes = np.unique(np.array(batch.labels), return_inverse=True, return_counts=True)
    names = distinct.tolist()

    def plan(units: Array) -> Any:
        return _core.plan_landmarks(labels.tolist(), units.tolist(), sizes.tolist(), landmarks, seed)
    sketcher = Sketcher(settings[0])
    sketches = runner.started(runner.map(sketcher, "sketches", batch), wait=True)
    # These two are one task each, so they run side by side. The landmarks do not depend on the units.
    chosen = plan(np.arange(len(batch)))[0]
    pilot = runner.started(runner.call(train_whole, settings, runner.batch(batch.part(chosen)), runner.control()))
    keys = runner.result(runner.call(sketcher.keys, sketches, labels.tolist(), runner.control()))
    del sketches
    _, held_out, *sides = plan(units_of(labels, batch.groups, keys))

    def sums_of(shard: list[int]) -> Any:
        return runner.call(shard_sums, pilot, names, sizes, runner.batch(batch.part(shard)), runner.control())
    # Neither the shards nor the order of their sums depends on the workers, so neither does the model.
    size = max(landmarks // 2, len(batch) // USUAL_SHARD_COUNT)
    sums = [runner.total([functools.partial(sums_of, shard) for shard in shards_of(batch, side, size)])
            for side in sides]
    return runner.result(runner.call(finish, pilot, names, sizes, *sums, held_out, runner.control()))
