"""Every other route. None has a peer, so each stands beside a baseline or what it is part of."""

import json
from dataclasses import dataclass, replace
from functools import partial

import arviz
import numpy as np

from benchmarks import baselines
from benchmarks.harness import API, HELPER, JSON, WORKER, Row, Service, design, service, timed


@dataclass
class Job:
    """One job, from its request to its deletion."""

    ours: Service
    kind: str
    target: str
    request: bytes
    size: str

    def row(self, name, call, repeats=1, where=HELPER):
        seconds, megabytes, _ = self.ours.measure(call, repeats, where)
        return Row(name, self.size, seconds, megabytes, f"the {self.kind} itself", self.seconds)

    def run(self):
        self.seconds, megabytes, job = self.ours.measure(
            lambda: self.ours.job(self.target, self.request), where=WORKER
        )
        self.path = self.target.partition("?")[0]
        self.place = f"{self.path}/{job['id']}"
        return Row(f"The {self.kind} itself", self.size, self.seconds, megabytes, "", None)

    def read(self, route):
        get = partial(self.ours.size_of, "GET", self.place + route)
        name = f"`GET {self.path}/{{id}}{route}`"
        first = self.row(name, get, where=HELPER if route else API)
        again = self.row(name, get, 3, HELPER if route else API)
        if route == "/checks":
            first.note = f"Kept, and then read in {again.seconds * 1e3:.0f} ms"
            return first
        if first.seconds > again.seconds + 0.3:
            again.note = f"{first.seconds:.1f} s the first time, with imports"
        return again

    def manage(self):
        api, ask = self.ours.api, self.ours.size_of
        yield self.row(f"`GET {self.path}`", lambda: ask("GET", self.path), 20, API)
        yield self.row(f"`DELETE {self.path}/{{id}}`", lambda: ask("DELETE", self.place), 1, API)
        post = partial(api.post, self.target, content=self.request, headers=JSON)
        yield self.row(f"`POST {self.target}`, to the 202", post)
        # A fit goes ahead of it, or a small job might end before its cancel.
        api.post("/v1/fits", content=self.ours.study(120), headers=JSON).raise_for_status()
        cancel = post().headers["Location"] + "/cancel"
        yield self.row(f"`POST {self.path}/{{id}}/cancel`", lambda: ask("POST", cancel), 1, API)


def fit(ours, size):
    job = Job(ours, "fit", "/v1/fits", ours.study(size), f"{size:,} participants")
    yield job.run()
    yield from map(job.read, ["", "/participants.csv", "/draws"])
    row = job.read("/comparisons")
    theirs = by_arviz(len(ours.api.get(f"{job.place}/comparisons").json()["comparisons"]))
    yield replace(row, peer="ArviZ's summary of as many", peer_seconds=theirs, ratio=None)
    yield from map(job.read, ["/checks", "/report", "/figures/shares.svg"])
    yield from job.manage()


def by_arviz(count):
    """From draws that are already in memory."""
    draws = np.random.default_rng().normal(size=(4, 5_000, count))
    differences = arviz.from_dict({"posterior": {"d": draws}})
    return timed(
        lambda: arviz.summary(differences, kind="stats", ci_kind="hdi", ci_prob=0.95), repeats=3
    )[0]


def analysis(ours, size):
    target = "/v1/analyses?queue=true"
    job = Job(ours, "analysis", target, ours.study(size), f"{size:,} participants")
    yield job.run()
    yield from map(job.read, ["", "/trials.csv", "/pairs.csv"])
    yield from job.manage()


def plan(ours, size):
    request = json.dumps(design(size, replicates=4))
    job = Job(ours, "plan", "/v1/plans", request, f"4 replicates of {size:,}")
    yield job.run()
    yield from map(job.read, ["", "/power.csv", "/report", "/figures/power.svg"])
    yield from job.manage()


def simulation(ours, size):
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


def small(ours):
    bare, _ = timed(lambda: ours.size_of("GET", "/healthz"), 50)
    for route in ["/readyz", "/metrics", "/openapi.json", "/docs"]:
        seconds, megabytes, _ = ours.measure(partial(ours.size_of, "GET", route), 20, API)
        yield Row(f"`GET {route}`", "", seconds, megabytes, "`GET /healthz`", bare)


def rows():
    for part in fit, analysis, plan, simulation:
        for size in 120, 10_000:
            # A new service, since the last one still has jobs running.
            with service() as ours:
                yield from part(ours, size)
    with service() as ours:
        yield from small(ours)
