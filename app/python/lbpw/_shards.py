"""Runs the same tasks on shards of the samples, here or on a Dask cluster."""
from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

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
    """Keeps Dask from searching a long list for tasks, and from taking a text for a task's key."""

    def __init__(self, value: Any) -> None:
        self.value = value


def unsealed_call(task: Callable[..., Any], *arguments: Any) -> Any:
    return task(*(one.value if isinstance(one, Sealed) else one for one in arguments))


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
        return self.call(Batch, batch.images, batch.masks, batch.positions)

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
        return result

    def total(self, parts: Sequence[Callable[[], Any]]) -> Any:
        """The sum of what `parts` make, in pairs: in a fixed order, and with few in memory at a time."""
        if len(parts) <= 1:
            return parts[0]() if parts else None
        return self.call(added, self.total(parts[:len(parts) // 2]), self.total(parts[len(parts) // 2:]))


def unchanged(value: Any) -> Any:
    return value


def added(first: Any, second: Any) -> Any:
    return first + second


def listed_results(*results: Any) -> list[Any]:
    return list(results)


def map_shards(task: Callable[..., Any], model: Any, batch: Batch, client: Any, control: Control) -> list[Any]:
    """`task(model, shard, control)` for consecutive shards."""
    runner = Runner(client, control)
    tasks = 1 if client is None else 4 * max(1, sum(client.nthreads().values()))
    shards = shards_of(batch, range(len(batch)), math.ceil(len(batch) / tasks))
    call = functools.partial(runner.call, task, runner.held(model))
    results = [call(runner.batch(batch.part(shard)), runner.control(step, len(shards)))
               for step, shard in enumerate(shards)]
    return list(runner.result(runner.call(listed_results, *results)))


def map_samples(task: Callable[..., list[Any]], model: Any, batch: Batch, client: Any, control: Control) -> list[Any]:
    """`map_shards` for a task that lists an answer for each sample."""
    return [answer for shard in map_shards(task, model, batch, client, control) for answer in shard]
