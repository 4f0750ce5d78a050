"""Simulation-based calibration: python -m benchmarks.calibration [STUDIES]

Parameters are drawn from the prior, a study is simulated from them, and it is fitted. If the
simulator, the likelihood and the sampler all agree, each true value's rank among its posterior
draws is uniform, and 95% HDIs cover it 95% of the time.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from eigmix.mixture.choices import KINDS, PHASES
from eigmix.mixture.estimates import estimate
from eigmix.mixture.fit import fit
from eigmix.mixture.settings import FitSettings, Priors, Sampling
from eigmix.planning.design import Design, GroupDesign
from eigmix.planning.simulation import simulate
from eigmix.task import MONSTERS

STRATEGIES = ("RAND", "PERM", "CA")
SIZES = (20, 12, 5)
RANKS = 100
FIGURE = Path(__file__).parents[1] / "docs/figures/calibration.svg"


def one_study(seed):
    """For each (phase, quantity): the true value's percentile rank, and whether HDIs cover."""
    rng, priors = np.random.default_rng([seed, 0]), Priors()
    # The test phase's model takes the races as given. They would tell of its shares and
    # strategies, unless those were drawn apart from the learning phase's.
    by_phase = {phase: rng.dirichlet(np.ones(3), len(SIZES)) for phase in ("test", "learning")}
    alpha, mu = (
        dict(zip((k.name for k in KINDS), p.draw(rng, 3), strict=True))
        for p in (priors.alpha, priors.mu)
    )
    temperatures = {
        kind: rng.gamma(alpha[kind], mu[kind] / alpha[kind], len(SIZES)) for kind in alpha
    }
    groups = tuple(
        GroupDesign(
            (str(k),),
            size,
            *(dict(zip(STRATEGIES, by_phase[phase][k], strict=True)) for phase in PHASES),
            {kind: t[k] for kind, t in temperatures.items()},
        )
        for k, size in enumerate(SIZES)
    )
    design = Design(
        MONSTERS,
        ("g",),
        groups,
        "PERM",
        (4, 8),
        predictions=MONSTERS.generalization_pairs,
        podium=True,
    )
    settings = FitSettings(PHASES, STRATEGIES, seed, priors, Sampling(draws=1000, tune=300))
    for phase, found in fit(simulate(design, [seed, 1]).study, settings).items():
        draws, shares = found.draws, by_phase[phase]
        truths = {
            f"share of {name}": (shares[:, s], draws.share[:, s])
            for s, name in enumerate(STRATEGIES)
        }
        truths["CA - PERM"] = shares[:, 2] - shares[:, 1], draws.share[:, 2] - draws.share[:, 1]
        for number, kind in enumerate(draws.kinds):
            truths[f"{kind} temperature"] = (
                temperatures[kind],
                draws.temperature[draws.temperatures[:, 1] == number],
            )
            truths[f"{kind} alpha"] = [alpha[kind]], draws.alpha[[number]]
            truths[f"{kind} mu"] = [mu[kind]], draws.mu[[number]]
        for name, (true, values) in truths.items():
            # One group a study gives the rank, so that ranks are independent.
            k = seed % len(true)
            # Among all draws. A thinned few would add noise that differs from one CPU to another.
            rank = RANKS * int((values[k] < true[k]).sum()) // (values[k].size + 1)
            covered = [
                e.hdi_low <= t <= e.hdi_high
                for t, e in zip(true, map(estimate, values), strict=True)
            ]
            yield (phase, name), (rank, np.mean(covered), draws.converged)


def calibrate(studies):
    """By (phase, quantity): binned ranks, their p if uniform, coverage, and the part converged."""
    found = defaultdict(list)
    for seed in range(studies):
        for key, value in one_study(seed):
            found[key].append(value)
    table = {}
    for key, rows in found.items():
        ranks, covered, converged = np.array(rows).T
        counts = np.bincount(ranks.astype(int) * 10 // RANKS, minlength=10)
        table[key] = counts, stats.chisquare(counts).pvalue, covered.mean(), converged.mean()
    return table


def draw(table, studies):
    figure = Figure(figsize=(10, 6.5), layout="constrained")
    axes = figure.subplots(4, 5, sharex=True, sharey=True).ravel()
    for axis, ((phase, name), (counts, _, coverage, _)) in zip(axes, table.items(), strict=False):
        axis.axhspan(*stats.binom.interval(0.99, studies, 0.1), color="0.85", zorder=0)
        axis.bar(np.arange(10) * 10, counts, width=9, align="edge", color="#0072B2")
        axis.set_title(f"{phase}: {name}\nHDIs cover {coverage:.1%}", fontsize=8)
    for axis in axes[len(table) :]:
        axis.remove()
    figure.supxlabel(
        f"Rank of the true value in {studies:,} simulated studies. Grey: the 99% band.", fontsize=10
    )
    figure.savefig(FIGURE, metadata={"Date": None, "Creator": None})


def main(studies=1000):
    table = calibrate(int(studies))
    draw(table, int(studies))
    print("| Phase | Quantity | Uniform, p | 95% HDIs cover | Converged |\n|---|---|---|---|---|")
    for (phase, name), (_, p, coverage, converged) in table.items():
        print(f"| {phase} | {name} | {p:.3f} | {coverage:.1%} | {converged:.1%} |")
    good = all(p > 0.05 / len(table) and 0.93 <= cover <= 0.97 for _, p, cover, _ in table.values())
    sys.exit(0 if good else "Calibration failed.")


if __name__ == "__main__":
    main(*sys.argv[1:])
