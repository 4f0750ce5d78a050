"""The command line. What a command takes beyond its main request is its start and its files."""

import json
import sys
from functools import partial

from benchmarks.harness import BIN, Row, design, run, service, timed
from tests.support.studies import succeeded

GROUP_BY = ["--group-by", "age", "--group-by", "load"]


def clients(ours, size):
    table, plan = ours.folder / f"{size}.csv", ours.folder / f"{size}.json"
    table.write_bytes(ours.study(size, table=True))
    given = design(size)
    plan.write_text(json.dumps(given))
    form = {"files": {"table": table.read_bytes()}, "data": {"group_by": ["age", "load"]}}
    post = partial(ours.size_of, "POST")

    def fit():
        return succeeded(ours.api, ours.api.post("/v1/fits", **form))["id"]

    for command, arguments, request in [
        ("fit", [table, *GROUP_BY], fit),
        (
            "fit --checks",
            [table, *GROUP_BY],
            lambda: ours.size_of("GET", f"/v1/fits/{fit()}/checks"),
        ),
        ("analyze", [table, *GROUP_BY], lambda: post("/v1/analyses", **form)),
        ("simulate", [plan], lambda: post("/v1/simulations", json=given)),
        (
            "plan",
            [plan, "--replicates", 4],
            lambda: ours.job("/v1/plans", json.dumps(given | {"replicates": 4})),
        ),
    ]:
        alone, _ = timed(request)
        out = ours.folder / f"{command} {size}"
        line = [BIN / "eigmix", *command.split(), *arguments, "--out", out]
        seconds, megabytes, _ = run(*line, "--url", ours.url)
        yield Row(
            f"`eigmix {command}`",
            f"{size:,} participants",
            seconds,
            megabytes,
            "its main work over HTTP",
            alone,
            note=f"{run(*line)[0]:.1f} s with a private service",
        )


def best_of_three(*command):
    return min(run(*command)[:2] for _ in range(3))


def rows():
    with service() as ours:
        for size in 120, 10_000:
            yield from clients(ours, size)
    for argument, imported in [("--help", "click"), ("openapi", "flask_smorest")]:
        bare, _ = best_of_three(sys.executable, "-c", f"import {imported}")
        seconds, megabytes = best_of_three(BIN / "eigmix", argument)
        yield Row(f"`eigmix {argument}`", "", seconds, megabytes, f"importing {imported}", bare)
