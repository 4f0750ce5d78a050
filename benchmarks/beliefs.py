"""POST /v1/beliefs. Needs wrk."""

import http.client
import json
import random
import re
import subprocess
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import numpy as np

from benchmarks import baselines
from benchmarks.harness import API, BIN, HELPER, JSON, Row, adopy, run, service, timed
from service.private import free_port
from tests.support import eventually
from tests.support.studies import ROOT

WRK_SCRIPT = """
local requests, at = {}, 0
function init()
  for body in io.lines("%s") do
    requests[#requests + 1] = wrk.format("POST", nil, {["Content-Type"] = "application/json"}, body)
  end
end
function request() at = at %% #requests + 1; return requests[at] end
"""


def history(size, length, noise=0):
    rank = random.sample(range(size), size)
    races = [random.sample(range(size), 2) for _ in range(length)]
    return [sorted(race, key=rank.index, reverse=random.random() < noise) for race in races]


def request(names, races, **more):
    return json.dumps(
        {"races": [{"winner": names[a], "loser": names[b]} for a, b in races], **more}
    )


def monsters(count):
    """Up to 10 random races under a random order, which two times in three no CA rule gives."""
    return [request(baselines.ITEMS, history(4, random.randint(0, 10))) for _ in range(count)]


def latencies(port, bodies, pause=0):
    """Each request's time on one kept connection, and the last answer."""
    connection, times = http.client.HTTPConnection("127.0.0.1", port), []
    for body in bodies:
        start = time.perf_counter()
        connection.request("POST", "/v1/beliefs", body.encode(), JSON)
        answer = connection.getresponse().read()
        times.append(time.perf_counter() - start)
        time.sleep(pause) if pause else None
    connection.close()
    return np.array(times), json.loads(answer)["spaces"]


def seconds_a_request(url, folder):
    (folder / "bodies").write_text("\n".join(monsters(100_000)))
    (folder / "wrk.lua").write_text(WRK_SCRIPT % (folder / "bodies"))
    output = run("wrk", "-t1", "-c8", "-d6s", "-s", folder / "wrk.lua", f"{url}/v1/beliefs")[
        2
    ].decode()
    assert "Non-2xx" not in output
    return 1 / float(re.search(r"Requests/sec:\s+(\S+)", output)[1])


@contextmanager
def empty_server():
    port = free_port()
    options = (
        f"--interface wsgi --no-ws --http 1 --blocking-threads 84 --log-level error --port {port}"
    )
    server = subprocess.Popen(
        [BIN / "granian", *options.split(), "benchmarks.baselines:empty_app"], cwd=ROOT
    )
    url = f"http://127.0.0.1:{port}"

    def answers():
        with suppress(httpx.TransportError):
            return httpx.get(url)

    try:
        eventually(answers)
        yield url
    finally:
        server.terminate()
        server.wait()


def throughput(ours):
    _, megabytes, seconds = ours.measure(
        lambda: seconds_a_request(ours.url, ours.folder), where=API
    )
    with empty_server() as url:
        empty = seconds_a_request(url, ours.folder)
    note = f"{1 / seconds:,.0f} requests a second, from 8 connections"
    yield Row(
        "Beliefs, throughput",
        "monsters",
        seconds,
        megabytes,
        "an empty Flask route",
        empty,
        0.5,
        note=note,
    )


def beside_adopy(ours):
    for size, names, spaces, target in [
        (4, baselines.ITEMS, [None, baselines.CA], None),
        (8, "ABCDEFGH", [None], 20),
    ]:
        more = {"task": {"items": list(names)}} if size > 4 else {}
        histories = [history(size, 2 * size) for _ in range(200)]
        bodies = [
            request(names, races[:n], **more) for races in histories for n in range(1, 2 * size + 1)
        ]
        latencies(ours.program.port, bodies[:1])
        _, megabytes, (times, _) = ours.measure(
            lambda b=bodies: latencies(ours.program.port, b), where=API if size == 4 else HELPER
        )
        short = [[*histories[0][:3]]]
        seconds, eig = adopy(size, spaces, histories[: 200 if size == 4 else 3] + short)
        _, answer = latencies(ours.program.port, [request(names, short[0], **more)])
        assert np.allclose([row["eig"] for row in answer["PERM"]["pairs"]], eig[0], atol=1e-3)
        yield Row(
            "Beliefs",
            f"{size} items",
            times.mean(),
            megabytes,
            "ADOpy's update, with no HTTP",
            seconds,
            target,
        )


def beside_the_bare_lattice(ours):
    for size, repeats, target in [(16, 40, 0.2), (20, 5, None)]:
        names, warm = [f"i{n}" for n in range(size)], ours.megabytes(HELPER)
        histories = [history(size, 40, noise=0.1) for _ in range(repeats)]
        bodies = [request(names, races, task={"items": names, "noise": 0.1}) for races in histories]
        _, megabytes, (times, answer) = ours.measure(
            lambda b=bodies: latencies(ours.program.port, b), where=HELPER
        )
        likelihood = np.ones((size, size))
        for winner, loser in histories[-1]:
            likelihood[loser, winner] /= 9
        seconds, ahead = timed(lambda given=likelihood: baselines.bare_lattice(given), repeats)
        assert np.isclose(answer["PERM"]["pairs"][0]["p_first"], 0.1 + 0.8 * ahead[0, 1])
        note = f"{megabytes - warm:.0f} MB above a warm helper"
        yield Row(
            "Beliefs",
            f"{size} items, noisy",
            np.median(times),
            megabytes,
            "the bare recursion in numba",
            seconds,
            target,
            note=note,
        )


def under_load(ours):
    fit, table, stop = ours.study(1_200), ours.study(10_000, table=True), threading.Event()

    def keep(call):
        while not stop.is_set():
            call()

    loads = [
        lambda: ours.job("/v1/fits", fit),
        lambda: ours.size_of("POST", "/v1/analyses", files={"table": table}),
    ]
    threads = [threading.Thread(target=keep, args=[load]) for load in loads]
    for thread in threads:
        thread.start()
    _, megabytes, (times, _) = ours.measure(
        lambda: latencies(ours.program.port, monsters(2_000), 0.005), where=API
    )
    stop.set()
    for thread in threads:
        thread.join()
    size = "monsters, beside fits and analyses of 10,000"
    yield Row(
        "Beliefs, 99th percentile", size, np.quantile(times, 0.99), megabytes, "the limit", 0.05, 1
    )


def rows():
    with service() as ours:
        for part in throughput, beside_adopy, beside_the_bare_lattice, under_load:
            yield from part(ours)
