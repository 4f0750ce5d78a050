"""Fits and plans, beside the plain script."""

import json
import os
import statistics
import sys
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from benchmarks.harness import (
    API,
    EXAMPLE,
    HERE,
    JSON,
    WORKER,
    Row,
    design,
    fresh_seed,
    run,
    service,
    timed,
)
from tests.support.deployment import Deployment
from tests.support.studies import ROOT, succeeded


def plain_script(study, **options):
    """Its whole time, and its own report."""
    seconds, _, output = run(
        sys.executable, HERE / "plain_script.py", study, 5_000, fresh_seed(), **options
    )
    return seconds, json.loads(output)


def plain_whole():
    """On the example study, with its compile cache warm."""
    return min(plain_script(EXAMPLE)[0] for _ in range(2))


def worst_ess(job):
    assert job["result"]["converged"]
    return min(phase["diagnostics"]["min_ess_bulk"] for phase in job["result"]["phases"].values())


def rates(ours):
    for size, studies, target in [(120, 5, 5), (1_200, 2, 10)]:
        found = []
        for _ in range(studies):
            request = ours.study(size)
            (ours.folder / "study.json").write_text(json.dumps(json.loads(request)["study"]))
            _, plain = plain_script(ours.folder / "study.json")
            seconds, megabytes, job = ours.measure(
                lambda r=request: ours.job("/v1/fits", r), where=WORKER
            )
            rate, theirs = (
                worst_ess(job) / seconds,
                plain["min_ess_bulk"] / plain["sampling_seconds"],
            )
            found.append(
                (seconds, megabytes, plain["sampling_seconds"], rate / theirs, rate, theirs)
            )
        seconds, megabytes, sampling, ratio, rate, theirs = map(
            statistics.median, zip(*found, strict=True)
        )
        ratios = sorted(each[3] for each in found)
        note = f"{rate:,.0f} against {theirs:,.0f} effective draws a second; "
        note += f"{studies} studies gave {ratios[0]:.1f} to {ratios[-1]:.1f}"
        yield Row(
            "Fit, by rate",
            f"{size:,} participants",
            seconds,
            megabytes,
            "the plain script's sampling",
            sampling,
            target,
            ratio,
            note,
        )


def whole(ours):
    request = b'{"study": %s}' % EXAMPLE.read_bytes()
    seconds, megabytes, _ = ours.measure(lambda: ours.job("/v1/fits", request), 3, WORKER)
    note = f"The API process holds {ours.megabytes(API):.0f} MB"
    plain = plain_whole()
    yield Row(
        "Fit, by time",
        "the example",
        seconds,
        megabytes,
        "the plain script's whole run",
        plain,
        8,
        note=note,
    )
    for replicates, target in [(10, None), (100, 1)]:
        plan = json.dumps(design(120, replicates=replicates, phases=["learning"]))
        seconds, megabytes, _ = ours.measure(lambda p=plan: ours.job("/v1/plans", p), where=WORKER)
        yield Row(
            "Plan",
            f"{replicates} replicates of 120",
            seconds,
            megabytes,
            "two runs of the plain script",
            2 * plain,
            target,
        )


def start_to_first_fit():
    def start(folder):
        with redirect_stdout(None), Deployment(folder) as deployment:
            api = deployment.start("serve").client
            succeeded(
                api,
                api.post("/v1/fits", content=b'{"study": %s}' % EXAMPLE.read_bytes(), headers=JSON),
            )

    with tempfile.TemporaryDirectory() as folder:
        seconds, _ = timed(lambda: start(Path(tempfile.mkdtemp(dir=folder))), 3)
    yield Row(
        "Start to first fit",
        "the example, warm disk cache",
        seconds,
        None,
        "the plain script's whole run",
        plain_whole(),
        2,
    )


def fresh_clone():
    """With an empty home folder, so with no cache of packages or compiled code."""
    with tempfile.TemporaryDirectory() as folder:
        pyenv = os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")
        env = {k: v for k, v in os.environ.items() if k not in ("UV", "VIRTUAL_ENV")} | {
            "PYENV_ROOT": str(pyenv)
        }
        run("git", "clone", ROOT, f"{folder}/clone")
        homes = [env | {"HOME": tempfile.mkdtemp(dir=folder)} for _ in range(2)]
        setup = run("make", "setup", cwd=f"{folder}/clone", env=homes[0])[0]
        demo = run("make", "demo", cwd=f"{folder}/clone", env=homes[0])[0]
        cold, _ = plain_script(EXAMPLE, env=homes[1])
    note = f"Installing took {setup:.0f} s before that"
    yield Row(
        "`make demo`",
        "a fresh clone, nothing cached",
        demo,
        None,
        "the plain script, nothing cached",
        cold,
        note=note,
    )


def largest(ours):
    table = ours.study(100_000, table=True)
    form = {"files": {"table": table}, "data": {"group_by": ["age", "load"]}}
    sending, megabytes, queued = ours.measure(lambda: ours.api.post("/v1/fits", **form), where=API)
    yield Row(
        "The API process, by memory",
        f"100,000 participants, in {len(table) / 1e6:.0f} MB",
        sending,
        megabytes,
        "the limit: 200 MB",
        None,
        1,
        200 / megabytes,
    )
    seconds, megabytes, job = ours.measure(lambda: succeeded(ours.api, queued))
    note = f"{worst_ess(job):,.0f} effective draws"
    yield Row(
        "Fit, by memory",
        "100,000 participants",
        sending + seconds,
        megabytes,
        "the limit: 4,096 MB",
        None,
        1,
        4096 / megabytes,
        note,
    )


def rows():
    with service() as ours:
        yield from whole(ours)
        yield from rates(ours)
        yield from largest(ours)
    yield from start_to_first_fit()
    yield from fresh_clone()
