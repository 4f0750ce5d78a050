import re

from prometheus_client.parser import text_string_to_metric_families

from tests.support import eventually, finished
from tests.support.toys.play import poll, submit


def test_a_waiting_job_and_readyz_say_what_the_workers_are_doing(toys):
    api = toys.start("api").client
    path = submit(api)
    response = api.get("/readyz")
    assert (response.status_code, response.json()["detail"]) == (503, "No worker is alive.")
    assert poll(api, path)["progress"]["stage"] == "no_worker"

    toys.start("worker", TOY_WARM_UP="600")
    eventually(lambda: poll(api, path)["progress"]["stage"] == "compiling")
    assert poll(api, "/readyz")["workers"] == {"alive": 1, "warm": 0}

    toys.start("worker")
    assert finished(api, path, seconds=60)["state"] == "succeeded"
    eventually(lambda: poll(api, "/readyz")["workers"] == {"alive": 2, "warm": 1})


def test_metrics_count_requests_by_route_and_jobs_by_state(toys):
    api = toys.start("api").client
    for path in (submit(api), submit(api)):
        poll(api, path)
    families = text_string_to_metric_families(api.get("/metrics").text)
    values = {(s.name, *sorted(s.labels.values())): s.value for f in families for s in f.samples}
    assert values["eigmix_request_seconds_count", "/v1/toys/<id>", "200", "GET"] == 2
    assert values["eigmix_jobs", "queued", "toy"] == 2
    assert values["eigmix_workers", "warm"] == 0
    assert values[("eigmix_oldest_queued_seconds",)] > 0


def test_the_manual_loads_nothing_from_elsewhere(toy_service):
    page = toy_service.client.get("/docs").raise_for_status().text
    links = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert any(link.endswith(".js") for link in links)
    for link in links:
        assert link.startswith("/docs/")
        toy_service.client.get(link).raise_for_status()
