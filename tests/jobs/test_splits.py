"""Jobs that split into children."""

from tests.support import eventually, finished
from tests.support.toys.play import poll, submit


def test_a_parent_gathers_its_children_in_order(client):
    children = [{"name": "a", "read": "shared"}, {"crash": "no"}, {"name": "c"}]
    before = poll(client, "/v1/toys")["total"]
    job = finished(client, client.post("/v1/toys?shared=design", json={"children": children}))
    first, second, third = job["result"]
    assert (first["name"], first["read"], second, third["name"]) == ("a", "design", None, "c")
    assert job["attempts"] == 1
    assert poll(client, "/v1/toys")["total"] == before + 1


def test_an_ordinary_job_goes_before_waiting_children(client, tmp_path):
    trace, go = tmp_path / "trace", tmp_path / "go"
    children = [{"name": name, "trace": str(trace)} for name in "abc"]
    children[1]["until"] = str(go)
    parent = submit(client, children=children)
    eventually(lambda: trace.exists() and "b" in trace.read_text())
    job = poll(client, parent)
    assert (job["state"], job["progress"]) == ("running", {"stage": "parts", "done": 1, "total": 3})
    submit(client, name="ordinary", trace=trace)
    go.touch()
    finished(client, parent)
    assert trace.read_text().split() == ["a", "b", "ordinary", "c"]


def test_cancel_and_delete_take_the_children_along(client, tmp_path):
    for method, suffix in [("POST", "/cancel"), ("DELETE", "")]:
        trace = tmp_path / method
        child = {"trace": str(trace), "until": str(tmp_path / "never")}
        parent = submit(client, children=[child] * 3)
        eventually(trace.exists)
        client.request(method, parent + suffix).raise_for_status()
        # These children would queue behind any that were left.
        assert finished(client, submit(client, children=[{}]), seconds=30)["state"] == "succeeded"
        assert len(trace.read_text().split()) == 1


def test_children_spread_over_workers_and_outlive_one(lab, tmp_path):
    lab.env["EIGMIX_LEASE_SECONDS"] = "3"
    api = lab.start("api", EIGMIX_MAX_QUEUED="1").client
    workers = [lab.start("worker") for _ in range(2)]
    trace, go = tmp_path / "trace", tmp_path / "go"
    waiting = {"name": "waits", "trace": str(trace), "until": str(go)}
    parent = submit(api, children=[{"name": "done", "trace": str(trace)}, *[waiting] * 4])
    eventually(lambda: trace.exists() and trace.read_text().count("waits") == 2)
    submit(api)  # Queued children do not fill the queue.
    workers[0].kill()
    go.touch()
    assert all(finished(api, parent, seconds=60)["result"])
    assert trace.read_text().count("done") == 1
