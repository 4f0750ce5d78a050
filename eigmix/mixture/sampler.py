"""NUTS, by nutpie. Its chains are threads, so a run can report its progress and be stopped."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np
import nutpie
import pyarrow

from eigmix.arrays import blocks
from eigmix.mixture.compiler import Data, compiled
from eigmix.mixture.draws import Draws
from eigmix.mixture.model import dimensions
from eigmix.mixture.settings import Sampling
from eigmix.mixture.statistics import Statistics

POLL_MS = 50


def sample(
    statistics: Statistics,
    data: Data,
    sampling: Sampling,
    seed: int,
    progress: Callable[[int], None],
) -> Draws:
    """`progress` is given the draws done, warm-up included. If it raises, the chains stop."""
    model, size = compiled(), dimensions(statistics)
    done = [0]

    def count(chains: list[Any]) -> None:
        done[0] = sum(chain.finished_draws for chain in chains)

    run = nutpie.sample(
        model.for_nutpie(data, size),
        chains=sampling.chains,
        draws=sampling.draws,
        tune=sampling.tune,
        target_accept=sampling.target_accept,
        seed=seed,
        cores=min(sampling.chains, _cores()),
        blocking=False,
        return_raw_trace=True,
        progress_bar=False,
        progress_callback=count,
        progress_rate=POLL_MS,
    )
    trace = None
    while trace is None:
        try:
            trace = run.wait(timeout=POLL_MS / 1000)
        except TimeoutError:
            try:
                progress(done[0])
            except BaseException:
                run.cancel()
                raise

    chains, stats = trace.get_arrow_trace()
    points = np.concatenate([_column(chain, "point", sampling.draws) for chain in chains])
    points = points.reshape(-1, size)
    parts = [model.parameters(data, points[block]) for block in blocks(len(points), 8 * size)]
    share, temperature, hyper = (
        np.concatenate([np.moveaxis(part, 0, -1) for part in pieces], axis=-1).reshape(
            *pieces[0].shape[1:], sampling.chains, sampling.draws
        )
        for pieces in zip(*parts, strict=True)
    )
    alpha, mu = np.split(hyper, 2)
    return Draws(
        strategies=statistics.strategies,
        kinds=tuple(statistics.kinds),
        groups=statistics.groups,
        temperatures=statistics.temperatures,
        share=np.ascontiguousarray(share),
        temperature=np.ascontiguousarray(temperature),
        alpha=alpha,
        mu=mu,
        diverging=np.array([_column(chain, "diverging", sampling.draws) for chain in stats]),
    )


def _column(batch: Any, name: str, draws: int) -> Any:
    """The draws after warm-up, flat."""
    column = pyarrow.array(batch.column(name))[-draws:]
    return (column.flatten() if hasattr(column, "flatten") else column).to_numpy(False)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
