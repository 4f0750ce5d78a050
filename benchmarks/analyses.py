"""POST /v1/analyses, from the upload of a table to the answer's last byte."""

import json
import statistics
from functools import partial

from benchmarks import baselines
from benchmarks.harness import HELPER, Row, adopy, design, service, timed


def analyse(ours, table, **params):
    form = {"files": {"table": table}, "data": {"group_by": ["age", "load"]}}
    return ours.size_of("POST", "/v1/analyses", params=params, **form)


def in_turn(*tables):
    """The median time of each, taken by turns, so that a change in the machine's speed hits all."""
    with service() as ours:
        rounds = [[timed(partial(analyse, ours, table))[0] for table in tables] for _ in range(9)]
    return map(statistics.median, zip(*rounds, strict=True))


def rows():
    tables, peaks = {}, {}
    for size in 120, 1_000, 10_000:
        with service() as ours:
            given = design(size)
            table = tables[size] = ours.api.post("/v1/simulations?csv=study", json=given).content
            study = ours.api.post("/v1/simulations", json=given).content
        histories = [
            baselines.races_of(entry) for entry in json.loads(study)["study"]["participants"]
        ]
        # ADOpy takes the same time on every trial, so it is timed on 200 participants and scaled.
        peer = adopy(4, [None, baselines.CA], histories[:200])[0] * sum(map(len, histories))
        loop, _ = timed(lambda histories=histories: baselines.numpy_loop(histories))

        # A new service, whose helper has no memory left over from simulating.
        with service() as ours:
            analyse(ours, b"\n".join(table.split(b"\n")[:5]))
            seconds, megabytes, length = ours.measure(partial(analyse, ours, table), 5, HELPER)
            peaks[size] = megabytes
            people, target = f"{size:,} participants", 20 if size == 10_000 else None
            yield Row(
                "Analysis, both lists",
                people,
                seconds,
                megabytes,
                "ADOpy",
                peer,
                target,
                note=f"{length / 1e6:.0f} MB of JSON",
            )
            yield Row(
                "Analysis, both lists",
                people,
                seconds,
                megabytes,
                "a per-trial NumPy loop, with no I/O",
                loop,
                target,
            )
            seconds, megabytes, _ = ours.measure(
                partial(analyse, ours, table, csv="trials"), 5, HELPER
            )
            yield Row("Analysis, trials as CSV", people, seconds, megabytes, "ADOpy", peer)
            seconds, megabytes, _ = ours.measure(
                lambda ours=ours, study=study: ours.job("/v1/analyses?queue=true&pairs=none", study)
            )
            yield Row("Analysis of JSON, queued", people, seconds, megabytes, "ADOpy", peer)
    small, large = in_turn(tables[1_000], tables[10_000])
    few, many = peaks[1_000], peaks[10_000]
    yield Row(
        "Analysis, growth in time",
        "10,000 participants",
        large,
        None,
        "12 times 1,000",
        12 * small,
        1,
    )
    yield Row(
        "Analysis, growth in memory",
        "10,000 participants",
        None,
        many,
        f"12 times 1,000: {12 * few:,.0f} MB",
        None,
        1,
        12 * few / many,
    )
