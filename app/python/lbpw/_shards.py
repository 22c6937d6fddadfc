"""Runs the same tasks on shards of the samples, here or on a Dask cluster."""
from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lbpw._base import holding_warnings, warn
from lbpw._images import Batch, is_dask, is_path

if TYPE_CHECKING:
    from lbpw._core import Control

MOST_SHARD_BYTES = 256 << 20
MOST_SHARD_SAMPLES = 250_000


def shards_of(batch: Batch, indices: Sequence[int], wanted: int) -> list[Sequence[int]]:
    """Runs of about `wanted` of these samples; fewer where their pixels would take too much memory."""
    first = batch.images[0]
    fitting = MOST_SHARD_BYTES // max(1, 0 if is_path(first) else getattr(first, "nbytes", 0))
    size = max(1, min(wanted, fitting, MOST_SHARD_SAMPLES))
    return [indices[start:start + size] for start in range(0, len(indices), size)]


class Sealed:
    """A value with the warnings of the tasks that led to it. Dask does not search it for tasks and their keys."""

    def __init__(self, value: Any, warnings: Sequence[str] = ()) -> None:
        self.value, self.warnings = value, warnings


def unsealed_call(task: Callable[..., Any], *arguments: Any) -> Sealed:
    with holding_warnings() as own:
        value = task(*(one.value if isinstance(one, Sealed) else one for one in arguments))
    earlier = [message for one in arguments if isinstance(one, Sealed) for message in one.warnings]
    return Sealed(value, list(dict.fromkeys(earlier + own)))


class Runner:
    """Calls tasks at once without a client. With one it builds a graph, which `result` has the cluster compute.

    Every task is a pure function of the graph's inputs, so the scheduler can redo what a lost worker held.
    """

    def __init__(self, client: Any, control: Control) -> None:
        self.client = client
        self.listener, self.threads = control

    def control(self, step: int = 0, steps: int = 1) -> Control:
        listener = self.listener
        if listener is None or self.client is not None:
            return None, self.threads

        def tell(stage: str, fraction: float) -> None:
            assert listener is not None
            listener(stage, (step + fraction) / steps)
        return tell, self.threads

    def call(self, task: Callable[..., Any], *arguments: Any) -> Any:
        if self.client is None:
            return task(*arguments)
        from dask.delayed import delayed
        return delayed(unsealed_call, pure=False)(task, *(one if is_dask(one) else Sealed(one) for one in arguments))

    def held(self, value: Any) -> Any:
        """Puts a value in the graph once, for many tasks."""
        return self.call(unchanged, value)

    def batch(self, batch: Batch) -> Any:
        """The chunks of a Dask array go from worker to worker."""
        return self.call(with_pixels, replace(batch, images=None, masks=None), batch.images, batch.masks)

    def map(self, model: Any, method: str, batch: Batch) -> Any:
        tasks = 1 if self.client is None else 4 * max(1, sum(self.client.nthreads().values()))
        shards = shards_of(batch, range(len(batch)), math.ceil(len(batch) / tasks))
        call = functools.partial(self.call, on_sources, method, self.held(model))
        return self.call(joined, *(call(self.batch(batch.part(shard)), self.control(step, len(shards)))
                                   for step, shard in enumerate(shards)))

    def started(self, value: Any, *, wait: bool = False) -> Any:
        """Has the cluster compute the value now, and keep it for later tasks."""
        from distributed import wait as wait_for
        kept = self.client.persist(value)
        if wait:
            wait_for(kept)
        return kept

    def result(self, value: Any) -> Any:
        if self.client is None:
            return value
        future = self.client.compute(value)
        try:
            if self.listener is not None:
                self.listener("Computing on the cluster", 0.0)
            result = future.result()
        except KeyboardInterrupt:
            future.cancel()
            raise
        if self.listener is not None:
            self.listener("Computing on the cluster", 1.0)
        for message in result.warnings:
            warn(message)
        return result.value

    def total(self, parts: Sequence[Callable[[], Any]]) -> Any:
        """The sum of what `parts` make, in pairs: in a fixed order, and with few in memory at a time."""
        if len(parts) <= 1:
            return parts[0]() if parts else None
        return self.call(added, self.total(parts[:len(parts) // 2]), self.total(parts[len(parts) // 2:]))


def unchanged(value: Any) -> Any:
    return value


def with_pixels(batch: Batch, images: Any, masks: Any) -> Batch:
    return replace(batch, images=images, masks=masks)


def on_sources(method: str, model: Any, batch: Batch, control: Control) -> Any:
    return getattr(model, method)(batch.sources(), control)


def added(first: Any, second: Any) -> Any:
    return first + second


def joined(*answers: list[Any]) -> list[Any]:
    return [answer for shard in answers for answer in shard]


def map_samples(model: Any, method: str, batch: Batch, client: Any, control: Control) -> list[Any]:
    """The answer for each sample, from `model.method(sources, control)` on consecutive shards."""
    runner = Runner(client, control)
    return list(runner.result(runner.map(model, method, batch)))
