"""Trains a classifier whole, or from landmarks and the summed normal equations of shards."""
from __future__ import annotations

import functools
import os
from typing import TYPE_CHECKING, Any

import numpy as np

from lbpw import _core
from lbpw._images import Array, Batch, picked
from lbpw._shards import Runner, shards_of

if TYPE_CHECKING:
    from lbpw._core import Control

USUAL_SHARD_COUNT = 64
HELD_OUT_SHARE = 0.2


def choose_landmarks(labels: Array, count: int, random: np.random.Generator) -> Array:
    """At most `count` samples: half are shared evenly among the classes, and half by their sizes."""
    sizes = np.bincount(labels)
    if count < 4 * len(sizes):
        raise ValueError(f"{len(sizes)} classes need at least {4 * len(sizes)} landmarks, not {count}.")
    quotas = np.minimum(sizes, count // (2 * len(sizes)))
    quotas += (sizes - quotas) * (count - quotas.sum()) // (sizes - quotas).sum()
    return np.sort(np.concatenate([random.choice(np.flatnonzero(labels == label), quota, replace=False)
                                   for label, quota in enumerate(quotas)]))


def choose_held_out(labels: Array, groups: list[bytes], landmarks: Array, random: np.random.Generator) -> Array:
    """Whether each sample waits until the probabilities are calibrated: whole groups, and never a whole class."""
    units = np.unique(groups, return_inverse=True)[1] if groups else np.arange(len(labels))
    landmark_units = units[landmarks]
    left = np.bincount(labels[landmarks])
    chosen = []
    for unit in random.permutation(np.unique(landmark_units)):
        rest = left - np.bincount(labels[landmarks[landmark_units == unit]], minlength=len(left))
        if rest.min() > 0 and left.sum() > (1 - HELD_OUT_SHARE) * len(landmarks):
            left = rest
            chosen.append(unit)
    return np.isin(units, chosen)


def train_whole(settings: str, batch: Batch, labels: list[bytes], groups: list[bytes], control: Control) -> _core.Model:
    return _core.Model.train(settings, batch.sources(), labels, groups, control)


def core_order(model: _core.Model, names: list[bytes]) -> list[int]:
    """For each of the model's classes, its index among `names`."""
    places = {name: index for index, name in enumerate(names)}
    return [places[os.fsencode(name)] for name in model.summary()["classes"]]


def shard_sums(pilot: _core.Model, names: list[bytes], sizes: Array, batch: Batch, labels: Array,
               control: Control) -> Array:
    order = core_order(pilot, names)
    return pilot.sums(sizes[order].tolist(), batch.sources(), np.argsort(order)[labels].tolist(), control)


def finish(pilot: _core.Model, names: list[bytes], sizes: Array, sums: Array | None, held_out_sums: Array | None,
           held_out: list[int], control: Control) -> _core.Model:
    return pilot.finished(sizes[core_order(pilot, names)].tolist(), sums, held_out_sums, held_out, control)


def train(settings: str, batch: Batch, names: list[bytes], labels: Array, groups: list[bytes], landmarks: int | None,
          seed: int, runner: Runner) -> Any:
    """Neither the shards nor the order of their sums depends on the runner, so neither does the model."""
    if landmarks is None or len(batch) <= landmarks:
        return runner.result(runner.call(train_whole, settings, runner.batch(batch), picked(names, labels.tolist()),
                                         groups, runner.control()))
    random = np.random.default_rng(seed)
    chosen = choose_landmarks(labels, landmarks, random)
    waits = choose_held_out(labels, groups, chosen, random)
    others = np.setdiff1d(np.arange(len(batch)), chosen)
    size = max(landmarks, len(others) // USUAL_SHARD_COUNT)
    sides = [shards_of(batch, others[waits[others] == side].tolist(), size) for side in (False, True)]
    count = 2 + sum(map(len, sides))
    controls = (runner.control(step, count) for step in range(count))
    sizes = np.bincount(labels)

    pilot = runner.call(train_whole, settings, runner.batch(batch.part(chosen.tolist())),
                        picked(names, labels[chosen].tolist()), groups and picked(groups, chosen.tolist()),
                        next(controls))

    def sums_of(shard: list[int]) -> Any:
        return runner.call(shard_sums, pilot, names, sizes, runner.batch(batch.part(shard)), labels[shard],
                           next(controls))
    sums = [runner.total([functools.partial(sums_of, shard) for shard in shards]) for shards in sides]
    return runner.result(runner.call(finish, pilot, names, sizes, *sums, np.flatnonzero(waits[chosen]).tolist(),
                                     next(controls)))
