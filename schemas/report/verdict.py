"""What a fit found, in plain words. A phase that did not converge has found nothing."""

from schemas.report.fit_tables import SURE
from schemas.report.fitted import Fitted
from schemas.report.parts import counted, listed


def findings(fit: Fitted) -> dict[str, str]:
    return {
        phase: f"{_leaders(fit, phase)} {_contrasts(fit, phase)}"
        for phase in fit.phases
        if fit.converged(phase)
    }


def _leaders(fit: Fitted, phase: str) -> str:
    rows = fit.phases[phase]["shares"]
    groups = len(rows) // len(fit.strategies)
    if groups == 1:
        best = max(rows, key=lambda row: row["exceedance"])
        lead = f"{best['strategy']}, with a share of {best['mean']:.0%}"
        where = f" in ({fit.groups.name(best)})" * (len(fit.groups.keys) > 1)
        if best["exceedance"] >= SURE:
            return f"The commonest {fit.noun}{where} is {lead}."
        return f"No {fit.noun} is clearly the commonest{where}. The likeliest to be is {lead}."
    led: dict[str, list[str]] = {}
    for row in rows:
        if row["exceedance"] >= SURE:
            led.setdefault(row["strategy"], []).append(f"({fit.groups.name(row)})")
    if not led:
        return f"No {fit.noun} is clearly the commonest in any group."
    sentences = [
        f"{name} is the commonest {fit.noun} in "
        + ("every group." if len(names) == groups else f"{listed(names, 4)}.")
        for name, names in sorted(led.items(), key=lambda each: -len(each[1]))[:4]
    ]
    if len(led) > 4:
        sentences.append(f"The table of shares has {counted(len(led) - 4, 'more leader')}.")
    if unclear := groups - sum(map(len, led.values())):
        sentences.append(f"In {counted(unclear, 'other group')}, none is clearly the commonest.")
    return " ".join(sentences)


def _contrasts(fit: Fitted, phase: str) -> str:
    rows = fit.phases[phase]["contrasts"]
    clear, borderline = (sum(row[name] for row in rows) for name in ("excludes_zero", "borderline"))
    close = f", and {borderline:,} could go either way with another seed" * bool(borderline)
    return f"The 95% HDI excludes 0 in {clear:,} of {counted(len(rows), 'contrast')}{close}."
