"""Errors, request IDs and the log."""

import pytest

from tests.support import finished
from tests.support.toys.play import submit


@pytest.mark.parametrize(
    ("method", "path", "status", "detail"),
    [
        ("GET", "/v2/toys", 404, "/docs lists"),
        ("PUT", "/v1/toys", 405, "GET, HEAD, OPTIONS, POST"),
        ("GET", "/v1/toys?state=lost", 422, "query.state: Must be one of"),
        ("GET", "/v1/toys/1?wait=nan", 422, "query.wait"),
    ],
)
def test_http_errors_are_problems(toy_service, method, path, status, detail):
    response = toy_service.client.request(method, path)
    problem = response.json()
    assert response.headers["Content-Type"] == "application/problem+json"
    assert response.status_code == problem["status"] == status
    assert detail in problem["detail"]
    assert problem["request_id"] == response.headers["X-Request-ID"]


def test_a_message_may_quote_broken_unicode(toy_service):
    headers = {"Content-Type": "application/json"}
    body = rb'{"refuse": "\ud800"}'
    response = toy_service.client.post("/v1/calls/quick", content=body, headers=headers)
    assert response.status_code == 422
    job = finished(
        toy_service.client, toy_service.client.post("/v1/toys", content=body, headers=headers)
    )
    assert (job["state"], job["attempts"]) == ("failed", 1)


def test_a_caller_s_request_id_is_kept_if_it_is_fit_for_a_log(toy_service):
    def echoed(id):
        return toy_service.client.get("/healthz", headers={"X-Request-ID": id}).headers[
            "X-Request-ID"
        ]

    assert echoed("trial-17") == "trial-17"
    assert echoed("two words") not in ("two words", echoed("two words"))


def test_a_bug_is_found_in_the_log_but_the_data_are_not(toys):
    api = toys.start("serve", EIGMIX_LOG_LEVEL="debug").client
    secret = "participant-0451"
    response = api.post(f"/v1/calls/heavy?group={secret}", json={"crash": secret})
    assert response.status_code == 500
    assert secret not in response.text
    assert ".py" not in response.text
    api.post("/v1/calls/heavy", json={"refuse": secret})
    api.get(f"/v1/toys/{secret}")
    for fault in ("crash", "refuse"):
        finished(api, submit(api, **{fault: secret}))
    assert response.json()["request_id"] in toys.log
    assert toys.log.count("builtins.ValueError") == 2
    assert secret not in toys.log
