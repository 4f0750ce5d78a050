"""Every check of one phase, each with its verdict in plain words."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from eigmix.checks import loo
from eigmix.checks.predictive import Predicted, predictive_checks, threshold
from eigmix.checks.sensitivity import Sensitivity, sensitivities
from eigmix.evidence import Evidence
from eigmix.mixture.draws import Draws
from eigmix.mixture.likelihood import by_draw
from eigmix.mixture.settings import FitSettings
from eigmix.mixture.statistics import reduce_phase
from eigmix.notices import counted, listed
from eigmix.study import Roster, Study

DRAWS = 4_000


class Verdict(NamedTuple):
    check: str
    passed: bool
    verdict: str


@dataclass(frozen=True)
class Checks:
    """`loo.members` count in the roster. A predictive p below `level` is flagged."""

    verdicts: list[Verdict]
    predictive: list[Predicted]
    level: float
    sensitivity: list[Sensitivity]
    loo: loo.Loo


def check_phase(data: Study | Evidence, settings: FitSettings, phase: str, draws: Draws) -> Checks:
    rng, roster = np.random.default_rng(settings.seed), data.roster
    statistics = reduce_phase(data, phase, settings.strategies)
    everyone = len(statistics.members)
    picked = np.sort(rng.permutation(everyone)[: loo.MEMBERS])
    draws = draws.thinned(DRAWS // len(draws.diverging))
    totals, each = by_draw(*draws.by_draw(DRAWS), statistics.terms, statistics.row[picked])
    each += statistics.baseline[picked, None]

    left_out = loo.leave_one_out(statistics.members[picked], everyone, each)
    sensitivity = list(sensitivities(draws, settings.priors, totals))
    verdicts = [_sensitivity_verdict(sensitivity, roster), _loo_verdict(left_out, everyone, roster)]
    predictive = []
    if isinstance(data, Study):
        predictive = list(predictive_checks(data, statistics, draws, rng))
        verdicts.insert(0, _predictive_verdict(predictive, roster))
    return Checks(verdicts, predictive, threshold(len(predictive)), sensitivity, left_out)


def _predictive_verdict(rows: list[Predicted], roster: Roster) -> Verdict:
    misses = [row for row in rows if row.p < threshold(len(rows))]
    if not misses:
        text = "Choices replicated from the fit look like the real ones, in every group."
        return Verdict("predictive", True, text)
    worst = max(misses, key=lambda row: abs(row.observed - row.predicted))
    return Verdict(
        "predictive",
        False,
        f"The model misses {len(misses)} of {len(rows)} patterns, so some participants may follow "
        f"none of its strategies. The worst: in ({roster.name(worst.group)}), {worst.observed:.0%} "
        f"of {worst.choice} choices were {worst.statistic}, where the model expects "
        f"{worst.low:.0%} to {worst.high:.0%}.",
    )


def _sensitivity_verdict(rows: list[Sensitivity], roster: Roster) -> Verdict:
    flagged = [
        f"{row.parameter} of {row.of}"
        + ("" if row.group is None else f" in ({roster.name(row.group)})")
        + f" ({row.diagnosis})"
        for row in rows
        if row.diagnosis
    ]
    if not flagged:
        return Verdict(
            "sensitivity",
            True,
            "No share depends much on the priors, and no prior conflicts with the data.",
        )
    text = f"The priors shape: {listed(flagged, 5)}. Fit again with wider priors, and report both."
    return Verdict("sensitivity", False, text)


def _loo_verdict(found: loo.Loo, everyone: int, roster: Roster) -> Verdict:
    total = f"The expected log predictive density is {found.total:,.1f} (SE {found.se:,.1f})"
    if len(found.members) < everyone:
        total += f", scaled up from a sample of {len(found.members):,} participants"
    swaying = [roster.ids[member] for member in found.members[found.pareto_k > found.good_k]]
    if not swaying:
        return Verdict("loo", True, f"No one participant sways the fit. {total}.")
    text = (
        f"The fit is swayed by {counted(len(swaying), 'participant')}, with a Pareto k above "
        f"{found.good_k:.2f}: {listed(swaying)}. "
        f"Fit again without them to see how much. {total}, but is unreliable."
    )
    return Verdict("loo", False, text)
