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


def train(settings: str, batch: Batch, names: list[bytes], labels: Array, groups: list[bytes], landmarks: int,
          seed: int, runner: Runner) -> Any:
    """On a cluster it takes the steps that the core takes on one machine, with the same landmarks."""
    if runner.client is None or len(batch) <= landmarks:
        return runner.result(runner.call(train_whole, settings, runner.batch(batch), picked(names, labels.tolist()),
                                         groups, runner.control()))
    sizes = np.bincount(labels)
    units = np.unique(groups, return_inverse=True)[1] if groups else np.arange(len(labels))
    chosen, held_out, *sides = _core.plan_landmarks(labels.tolist(), units.tolist(), sizes.tolist(), landmarks, seed)
    pilot = runner.call(train_whole, settings, runner.batch(batch.part(chosen)), picked(names, labels[chosen].tolist()),
                        groups and picked(groups, chosen), runner.control())

    def sums_of(shard: list[int]) -> Any:
        return runner.call(shard_sums, pilot, names, sizes, runner.batch(batch.part(shard)), labels[shard],
                           runner.control())
    # Neither the shards nor the order of their sums depends on the workers, so neither does the model.
    size = max(landmarks // 2, len(batch) // USUAL_SHARD_COUNT)
    sums = [runner.total([functools.partial(sums_of, shard) for shard in shards_of(batch, side, size)])
            for side in sides]
    return runner.result(runner.call(finish, pilot, names, sizes, *sums, held_out, runner.control()))
