"""Many fits from many clients, with the worker killed again and again: is any lost, or any leak?

python -m benchmarks.soak [--fits 200] [--clients 8] [--kill-after 20]
"""

import json
import statistics
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.resources import files
from typing import Any

import click
import httpx
import psutil

from service.private import private_service

ROLES = {
    "API": "spawn_main",
    "helpers": "service.helper_process",
    "worker": "worker.main",
    "worker's child": "worker.child",
}
FLAT = 1.1
"""The most that the last quarter's median memory may be, as a multiple of the second's."""


def processes(role: str) -> list[psutil.Process]:
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if ROLES[role] in " ".join(process.cmdline()):
                found.append(process)
    return found


class Soak:
    def __init__(self, api: httpx.Client, kill_after: float) -> None:
        self.api = api
        self.kill_after = kill_after
        self.study = json.loads(files("service.cli").joinpath("example-study.json").read_text())
        self.done = threading.Event()
        self.kills = 0
        self.megabytes: dict[str, list[float]] = defaultdict(list)

    def fit(self, seed: int) -> tuple[str, int]:
        response = self.api.post("/v1/fits", json={"study": self.study, "seed": seed})
        fit, until = response.raise_for_status().json(), time.monotonic() + 900
        while fit["finished_at"] is None and time.monotonic() < until:
            fit = self.api.get(f"/v1/fits/{fit['id']}?wait=10").raise_for_status().json()
        return fit["state"], fit["attempts"]

    def _await_workers(self, condition: Callable[[dict[str, int]], Any]) -> None:
        while not self.done.wait(0.1) and not condition(self.api.get("/readyz").json()["workers"]):
            pass

    def keep_killing(self) -> None:
        while True:
            self._await_workers(lambda workers: workers["alive"] == workers["warm"] > 0)
            if self.done.wait(self.kill_after):
                return
            for worker in processes("worker"):
                worker.kill()
                self.kills += 1
            # The dead worker counts as warm until its lease ends, so look for its successor.
            self._await_workers(lambda workers: workers["alive"] > workers["warm"])

    def keep_measuring(self) -> None:
        while not self.done.wait(0.5):
            for role in ROLES:
                with suppress(psutil.Error):
                    if sizes := [process.memory_info().rss for process in processes(role)]:
                        self.megabytes[role].append(max(sizes) / 2**20)

    def report_memory(self) -> bool:
        """The first quarter is left out, since imports and caches are still filling."""
        print("\n| Process | Second quarter, MB | Last quarter, MB | Peak, MB |\n|---|---|---|---|")
        flat = True
        for role, series in self.megabytes.items():
            quarter = max(1, len(series) // 4)
            early = statistics.median(series[quarter : 2 * quarter] or series)
            late = statistics.median(series[-quarter:])
            flat &= late <= FLAT * early
            print(f"| {role} | {early:.0f} | {late:.0f} | {max(series):.0f} |")
        return flat


@click.command(help=__doc__)
@click.option("--fits", default=200)
@click.option("--clients", default=8)
@click.option("--kill-after", default=20.0, help="Seconds from a worker's being warm to its kill.")
def main(fits: int, clients: int, kill_after: float) -> None:
    started = time.monotonic()
    with (
        private_service() as (url, token),
        httpx.Client(
            base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=120
        ) as api,
        ThreadPoolExecutor(clients + 2) as threads,
    ):
        soak = Soak(api, kill_after)
        chores = [threads.submit(soak.keep_killing), threads.submit(soak.keep_measuring)]
        try:
            endings = list(threads.map(soak.fit, range(fits)))
        finally:
            soak.done.set()
        for chore in chores:
            chore.result()
        stored = api.get("/v1/fits").json()["total"]
    states = Counter(state for state, _ in endings)
    rerun = sum(attempts > 1 for _, attempts in endings)
    print(f"{fits} fits from {clients} clients in {time.monotonic() - started:.0f} s.")
    print(f"{soak.kills} kills, {rerun} fits run again, {stored} stored, ending {dict(states)}.")
    flat = soak.report_memory()
    if not states["succeeded"] == stored == fits:
        raise click.ClickException("Not every fit succeeded once.")
    if not flat:
        raise click.ClickException("Memory grew.")


if __name__ == "__main__":
    main()
