"""A fit from end to end: reduce, sample, diagnose, try again if need be, and sum up."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from eigmix import limits
from eigmix.evidence import Evidence
from eigmix.mixture import compiler
from eigmix.mixture.model import model_data
from eigmix.mixture.outcome import PhaseFit, Run
from eigmix.mixture.sampler import sample
from eigmix.mixture.settings import FitSettings, Sampling
from eigmix.mixture.statistics import reduce_phase
from eigmix.mixture.summary import diagnose, summarise
from eigmix.study import Study

type Report = Callable[[dict[str, Any]], None]


def fit(
    data: Study | Evidence, settings: FitSettings, report: Report = lambda progress: None
) -> dict[str, PhaseFit]:
    """`report` is called often with the progress so far, and may raise to stop the fit."""
    if not compiler.is_compiled():
        report({"stage": "compiling"})
        compiler.compiled()
    progress = _Progress(report, len(settings.phases) * _steps(settings.sampler))
    return {phase: _fit_phase(data, phase, settings, progress) for phase in settings.phases}


def _steps(sampling: Sampling) -> int:
    return sampling.chains * (sampling.tune + sampling.draws)


class _Progress:
    """Draws are counted over all phases and runs, warm-up included."""

    def __init__(self, report: Report, total: int) -> None:
        self.report, self.total, self.done = report, total, 0
        self.place: dict[str, Any] = {}

    def at(self, stage: str, phase: str, run: int) -> None:
        self.place = {"stage": stage, "phase": phase, "run": run + 1}
        self.tick()

    def tick(self, draws: int = 0) -> None:
        self.report(self.place | {"draws_done": self.done + draws, "draws_total": self.total})


def _fit_phase(
    data: Study | Evidence, phase: str, settings: FitSettings, progress: _Progress
) -> PhaseFit:
    progress.at("preparing", phase, 0)
    statistics = reduce_phase(data, phase, settings.strategies, progress.tick)
    inputs = model_data(statistics, settings.priors)
    sampling, runs = settings.sampler, list[Run]()
    while True:
        progress.at("sampling", phase, len(runs))
        # A phase's draws do not depend on which other phases are fitted.
        entropy = np.random.SeedSequence([settings.seed, zlib.crc32(phase.encode()), len(runs)])
        draws = sample(
            statistics, inputs, sampling, int(entropy.generate_state(1)[0]), progress.tick
        )
        progress.done += _steps(sampling)
        progress.at("summarising", phase, len(runs))
        runs.append(Run(sampling, diagnose(draws, progress.tick)))
        draws = replace(draws, converged=runs[-1].diagnostics.converged)
        if draws.converged or len(runs) > sampling.retries:
            return PhaseFit(
                statistics, draws, tuple(runs), summarise(statistics, draws, progress.tick)
            )
        room = 2 * (draws.share.size + draws.temperature.size) <= limits.STORED_VALUES
        sampling = replace(
            sampling,
            target_accept=round(1 - (1 - sampling.target_accept) / 4, 6),
            tune=2 * sampling.tune,
            draws=sampling.draws * (2 if room else 1),
        )
        progress.total += _steps(sampling)
