"""Every other route and command. None has a peer, so each stands beside what it is part of."""

import json
import random
import sys

import arviz
import numpy as np

from benchmarks import baselines
from benchmarks.harness import API, BIN, HELPER, JSON, WORKER, Row, design, run, service, timed
from tests.support.studies import succeeded

GROUP_BY = ["--group-by", "age", "--group-by", "load"]


def readers(ours, size):
    """Routes that read a finished fit."""
    request, people = ours.study(size), f"{size:,} participants"
    fit, megabytes, job = ours.measure(lambda: ours.job("/v1/fits", request), where=WORKER)
    retries = sum(len(phase["runs"]) - 1 for phase in job["result"]["phases"].values())
    yield Row("A fit of both phases", people, fit, megabytes, "", None, note=f"{retries} retries")
    place = f"/v1/fits/{job['id']}"
    routes = [
        "",
        "/participants.csv",
        "/draws",
        "/comparisons",
        "/checks",
        "/report",
        "/figures/shares.svg",
    ]
    for route in routes:
        first, _ = timed(lambda r=route: ours.size_of("GET", place + r))
        seconds, megabytes, _ = ours.measure(
            lambda r=route: ours.size_of("GET", place + r), 3, HELPER if route else API
        )
        peer, theirs = "the fit itself", fit
        if route == "/comparisons":
            peer, theirs = "ArviZ's summary of the same differences", by_arviz(ours, place)
        note = f"{first:.1f} s the first time, with imports" if first > seconds + 0.3 else ""
        yield Row(
            f"`GET /v1/fits/{{id}}{route}`", people, seconds, megabytes, peer, theirs, note=note
        )
    seconds, megabytes, _ = ours.measure(
        lambda: ours.api.delete(place).raise_for_status(), where=API
    )
    yield Row("`DELETE /v1/fits/{id}`", people, seconds, megabytes, "the fit itself", fit)

    seconds, megabytes, queued = ours.measure(
        lambda: ours.api.post("/v1/fits", content=request, headers=JSON), where=HELPER
    )
    yield Row("`POST /v1/fits`, to the 202", people, seconds, megabytes, "the fit itself", fit)
    seconds, megabytes, _ = ours.measure(
        lambda: ours.api.post(queued.headers["Location"] + "/cancel").raise_for_status(), where=API
    )
    yield Row("`POST /v1/fits/{id}/cancel`", people, seconds, megabytes, "the fit itself", fit)


def by_arviz(ours, place):
    """For as many differences as the route gives, from draws that are already in memory."""
    count = len(ours.api.get(f"{place}/comparisons").json()["comparisons"])
    differences = arviz.from_dict(
        {"posterior": {"d": np.random.default_rng().normal(size=(4, 5_000, count))}}
    )
    return timed(lambda: arviz.summary(differences, kind="stats", ci_kind="hdi", ci_prob=0.95))[0]


def simulations(ours, size):
    given = design(size)
    seconds, megabytes, _ = ours.measure(
        lambda: ours.size_of("POST", "/v1/simulations", json=given), 3, HELPER
    )
    study = ours.api.post("/v1/simulations", json=given).json()["study"]
    loop, _ = timed(
        lambda: baselines.numpy_loop([baselines.races_of(e) for e in study["participants"]])
    )
    yield Row(
        "`POST /v1/simulations`",
        f"{size:,} participants",
        seconds,
        megabytes,
        "a NumPy loop for its EIGs alone",
        loop,
    )


def evidence(ours, size, models):
    rows = [
        {"id": n, "log_evidence": {f"M{m}": random.gauss(-2000, 3) for m in range(models)}}
        for n in range(size)
    ]
    request = json.dumps({"evidence": rows})
    seconds, megabytes, job = ours.measure(lambda: ours.job("/v1/fits", request), where=WORKER)
    assert job["result"]["converged"]
    values = np.array([list(row["log_evidence"].values()) for row in rows])
    gibbs, _ = timed(lambda: baselines.gibbs(values, 20_000))
    yield Row(
        "Fit of log evidences",
        f"{size:,} by {models} models",
        seconds,
        megabytes,
        "as many draws by Gibbs in NumPy, unsummarised",
        gibbs,
    )


def commands(ours, size):
    """With --url. What each takes beyond its main request is its files and the report."""
    table, plan = ours.folder / f"{size}.csv", ours.folder / f"{size}.json"
    table.write_bytes(ours.study(size, table=True))
    given = design(size)
    plan.write_text(json.dumps(given))
    form = {"files": {"table": table.read_bytes()}, "data": {"group_by": ["age", "load"]}}
    for command, arguments, request in [
        ("fit", [table, *GROUP_BY], lambda: succeeded(ours.api, ours.api.post("/v1/fits", **form))),
        ("analyze", [table, *GROUP_BY], lambda: ours.size_of("POST", "/v1/analyses", **form)),
        ("simulate", [plan], lambda: ours.size_of("POST", "/v1/simulations", json=given)),
        (
            "plan",
            [plan, "--replicates", 4],
            lambda: ours.job("/v1/plans", json.dumps(given | {"replicates": 4})),
        ),
    ]:
        alone, _ = timed(request)
        line = [BIN / "eigmix", command, *arguments, "--out", ours.folder / f"{command}{size}"]
        seconds, megabytes, _ = run(*line, "--url", ours.url)
        note = f"{run(*line)[0]:.1f} s with a private service"
        yield Row(
            f"`eigmix {command}`",
            f"{size:,} participants",
            seconds,
            megabytes,
            "its main request alone",
            alone,
            note=note,
        )


def small(ours):
    bare, _ = timed(lambda: ours.size_of("GET", "/healthz"), 50)
    for route in ["/v1/fits", "/readyz", "/metrics", "/openapi.json", "/docs"]:
        seconds, megabytes, _ = ours.measure(lambda r=route: ours.size_of("GET", r), 20, API)
        yield Row(f"`GET {route}`", "", seconds, megabytes, "`GET /healthz`", bare)
    seconds, megabytes, _ = min(run(BIN / "eigmix", "--help") for _ in range(3))
    yield Row(
        "`eigmix --help`",
        "",
        seconds,
        megabytes,
        "importing click",
        min(run(sys.executable, "-c", "import click") for _ in range(3))[0],
    )


def rows():
    with service() as ours:
        for size in 120, 10_000:
            for part in readers, simulations, commands:
                yield from part(ours, size)
        yield from evidence(ours, 20, 16)
        yield from evidence(ours, 5_000, 4)
        yield from small(ours)
