"""The baseline for fits: the script that a lab would write for the monsters, with no eigmix.

It has the same model and priors, with strategies summed out, a softmax for every trial, centred
Gamma temperatures, and nutpie's defaults. Usage: python plain_script.py STUDY.json [DRAWS] [SEED]
"""

import json
import sys
import time
from itertools import combinations, permutations, product

import arviz as az
import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt

ITEMS = ["BS", "BC", "GS", "GC"]
PAIRS = list(combinations(ITEMS, 2))
ORDERS = list(permutations(ITEMS))
STAND_INS = {
    ("RS", "RC"): [("BS", "BC"), ("GS", "GC")],
    ("BT", "GT"): [("BS", "GS"), ("BC", "GC")],
    ("BT", "RS"): [("BS", "GS"), ("BC", "BS"), ("BC", "GS")],
}


def perm_beats(a, b):
    if (b, a) in STAND_INS:
        return 1 - perm_beats(b, a)
    pairs = STAND_INS.get((a, b), [(a, b)])
    return np.mean([[order.index(x) < order.index(y) for order in ORDERS] for x, y in pairs], 0)


def ca_scores(item):
    color, shape = {"B": 1, "G": -1}.get(item[0], 0), {"S": 1, "C": -1}.get(item[1], 0)
    rules = product([(3, 1), (1, 3)], [1, -1], [1, -1])
    return np.array([w[0] * c * color + w[1] * s * shape for w, c, s in rules])


EVERY = [*PAIRS, *STAND_INS]
EVERY += [pair[::-1] for pair in EVERY]
BEATS = [
    {pair: perm_beats(*pair) for pair in EVERY},
    {(a, b): (np.sign(ca_scores(a) - ca_scores(b)) + 1) / 2 for a, b in EVERY},
]
GIVES = [
    np.array([np.prod([beats[pair] for pair in combinations(order, 2)], 0) for order in ORDERS])
    for beats in BEATS
]


def posterior(beats, races):
    wrong = sum((1 - beats[race] for race in races), 0 * beats[PAIRS[0]])
    return (wrong == wrong.min()) / (wrong == wrong.min()).sum()


def eig(beats, races):
    weights = posterior(beats, races)
    p = np.clip([beats[pair] @ weights for pair in PAIRS], 1e-15, 1 - 1e-15)
    return -p * np.log2(p) - (1 - p) * np.log2(1 - p)


def choices(participants):
    """For each kind: who chose, the options' values in each space, and the option chosen."""
    kinds = {"search": [], "prediction": [], "podium": []}
    for who, person in enumerate(participants):
        races = [(race["winner"], race["loser"]) for race in person["races"]]
        for t, race in enumerate(races):
            chosen = PAIRS.index(race if race in PAIRS else race[::-1])
            kinds["search"].append((who, [eig(beats, races[:t]) for beats in BEATS], chosen))
        final = [posterior(beats, races) for beats in BEATS]
        for guess in person["predictions"]:
            pair = guess["winner"], guess["loser"]
            p = [beats[pair] @ weights for beats, weights in zip(BEATS, final, strict=True)]
            kinds["prediction"].append((who, [[each, 1 - each] for each in p], 0))
        values = [gives @ weights for gives, weights in zip(GIVES, final, strict=True)]
        kinds["podium"].append((who, values, ORDERS.index(tuple(person["podium"]))))
    return {kind: [np.array(x) for x in zip(*rows, strict=True)] for kind, rows in kinds.items()}


def model_of(kinds, group):
    with pm.Model() as model:
        theta = pm.Dirichlet("theta", np.ones((group.max() + 1, 3)))
        total = pt.zeros((len(group), 3))
        for kind, (who, values, chosen) in kinds.items():
            alpha = 4 + pm.LogNormal(f"alpha_{kind}", 1, 0.75)
            mu = 3 + pm.LogNormal(f"mu_{kind}", 1, 1)
            lam = pm.Gamma(f"lambda_{kind}", alpha, alpha / mu, shape=int(group.max()) + 1)
            log_p = pt.special.log_softmax(lam[group[who], None, None] * values, axis=-1)
            guess = np.full((len(who), 1), -np.log(values.shape[-1]))
            total = total[who].inc(
                pt.concatenate([guess, log_p[np.arange(len(who)), :, chosen]], 1)
            )
        pm.Potential("choices", pm.math.logsumexp(pt.log(theta)[group] + total, axis=1).sum())
    return model


def main(path, draws="5000", seed="1"):
    with open(path) as file:
        participants = json.load(file)["participants"]
    _, group = np.unique([str(p["group"]) for p in participants], return_inverse=True)
    made = choices(participants)
    report = {"sampling_seconds": 0.0, "min_ess_bulk": np.inf, "shares": []}
    for kinds in [["search"], ["prediction", "podium"]]:
        model = nutpie.compile_pymc_model(model_of({kind: made[kind] for kind in kinds}, group))
        start = time.perf_counter()
        trace = nutpie.sample(model, draws=int(draws), chains=4, seed=int(seed), progress_bar=False)
        report["sampling_seconds"] += time.perf_counter() - start
        draws_of = trace.posterior.to_dataset()
        theta = draws_of["theta"].transpose("chain", "draw", ...).values
        contrasts = theta[..., [1, 2, 2]] - theta[..., [0, 0, 1]]
        draws_of["contrast"] = draws_of["theta"].copy(data=contrasts)
        summary = az.summary(draws_of, ci_kind="hdi", ci_prob=0.95, round_to="none")
        report["min_ess_bulk"] = min(report["min_ess_bulk"], float(summary["ess_bulk"].min()))
        report["shares"].append(theta.mean(axis=(0, 1)).tolist())
    print(json.dumps(report))


if __name__ == "__main__":
    main(*sys.argv[1:])
