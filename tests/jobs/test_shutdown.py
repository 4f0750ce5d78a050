import signal
import time

import pytest

from tests.support import eventually
from tests.support.deployment import living
from tests.support.toys.play import playing, poll, submit

WAYS = {
    "ctrl-c": lambda service: service.signal_all(signal.SIGINT),
    "sigterm": lambda service: service.process.terminate(),
    "sigterm to all": lambda service: service.signal_all(signal.SIGTERM),
    "hang-up": lambda service: service.signal_all(signal.SIGHUP),
    "sigkill to the parent": lambda service: service.process.kill(),
}


def stop_during_a_job(deployment, way):
    service = deployment.start("serve")
    path = submit(service.client, block=600)
    service.client.post("/v1/calls/heavy", json={}).raise_for_status()
    playing(service.client, path)
    processes = service.tree()
    WAYS[way](service)
    eventually(lambda: not living(processes), 15)
    assert "Traceback" not in deployment.log
    job = poll(deployment.start("api").client, path)
    return job["state"], job["attempts"], job["progress"]["stage"]


@pytest.mark.parametrize("way", WAYS)
def test_no_process_is_left_and_the_job_is_queued_at_no_cost(toys, way):
    assert stop_during_a_job(toys, way) == ("queued", 0, "no_worker")


def test_nohup_keeps_the_service_running(toys):
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    service = toys.start("serve")
    signal.signal(signal.SIGHUP, before)
    playing(service.client, submit(service.client, block=600))
    processes = service.tree()
    service.signal_all(signal.SIGHUP)
    time.sleep(1)
    assert living(processes) == processes


def test_the_same_holds_on_redis_and_postgres(servers):
    assert stop_during_a_job(servers, "sigterm") == ("queued", 0, "no_worker")
