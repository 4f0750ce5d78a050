"""A fitted phase, and what its reader should be warned of."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigmix.mixture.draws import Draws, strategy_pairs
from eigmix.mixture.estimates import MAX_RHAT, MIN_ESS, Diagnostics
from eigmix.mixture.settings import Priors, Sampling
from eigmix.mixture.statistics import Statistics
from eigmix.mixture.summary import Summary
from eigmix.notices import Notice, counted, listed
from eigmix.study import Roster

# Below this, twenty members say less about two strategies than one whose strategy is known.
BARELY_APART = 0.05


class Run(NamedTuple):
    sampling: Sampling
    diagnostics: Diagnostics


@dataclass(frozen=True)
class PhaseFit:
    """The draws and the summary are those of the last run."""

    statistics: Statistics
    draws: Draws
    runs: tuple[Run, ...]
    summary: Summary

    @property
    def diagnostics(self) -> Diagnostics:
        return self.runs[-1].diagnostics


def phase_notices(phase: str, fit: PhaseFit, roster: Roster, priors: Priors) -> Iterator[Notice]:
    statistics, last = fit.statistics, fit.runs[-1]
    names = [roster.name(group) for group in statistics.groups]
    if not fit.diagnostics.converged:
        found = fit.diagnostics
        yield Notice(
            "not_converged",
            f"The {phase} phase did not converge in {counted(len(fit.runs), 'run')}: "
            f"R-hat {found.max_rhat:.3f} (needs below {MAX_RHAT}), "
            f"ESS {min(found.min_ess_bulk, found.min_ess_tail):.0f} (needs {MIN_ESS}), "
            f"{counted(found.divergences, 'divergence')}. Do not report its estimates. "
            "Raise `sampler.draws`, `sampler.tune` or `sampler.target_accept`.",
        )
    if len(fit.runs) > 1:
        yield Notice(
            "retried",
            f"The {phase} phase's first run did not converge, so it was run again. Its results are "
            f"those of run {len(fit.runs)}, with {last.sampling.draws:,} draws a chain and an "
            f"acceptance target of {last.sampling.target_accept}.",
        )
    if absent := len(roster.ids) - len(statistics.members):
        yield Notice(
            "left_out",
            f"The {phase} phase leaves out {counted(absent, 'participant')} with no choice in it.",
        )

    low = priors.temperature_quantile(0.05)
    faint = [
        f"{statistics.kinds[kind]} in ({names[group]})"
        for (group, kind), each in zip(
            statistics.temperatures, fit.summary.temperatures, strict=True
        )
        if each.mean < low
    ]
    if faint:
        yield Notice(
            "low_temperature",
            f"These temperatures lie in their prior's lowest 5%, below {low:.2f}: {listed(faint)}. "
            "Participants who follow a strategy only faintly count partly as guessers. "
            "To see how much that matters, fit again with a lower `priors.mu.floor`.",
        )

    apart = fit.summary.separation / np.bincount(statistics.group)[:, None]
    alike = []
    for (_, a, b), column in zip(strategy_pairs(statistics.strategies), apart.T, strict=True):
        if groups := [f"({names[k]})" for k in np.flatnonzero(column < BARELY_APART)]:
            where = "any group" if len(groups) == len(names) else listed(groups)
            alike.append(f"{statistics.strategies[b]} from {statistics.strategies[a]} in {where}")
    if alike:
        yield Notice(
            "barely_apart",
            f"In the {phase} phase the data barely tell {'; '.join(alike[:8])}. "
            "How those shares are split comes mostly from the prior.",
        )
