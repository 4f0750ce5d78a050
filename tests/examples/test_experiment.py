"""The jsPsych experiment, played in Chromium."""

import itertools
import json
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from tests.cli.shell import EXAMPLES, rows
from tests.support import need
from tests.support.deployment import Deployment


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    need(shutil.which("chromium"), "Chromium is not installed.")
    need(shutil.which("npm"), "npm is not installed.")
    site = shutil.copytree(EXAMPLES / "jspsych", tmp_path_factory.mktemp("site") / "jspsych")
    npm = subprocess.run(["npm", "install", "--no-audit", "--prefix", site], capture_output=True)
    need(npm.returncode == 0, f"npm could not install jsPsych: {npm.stderr.decode()}")
    assert not (site / "package-lock.json").exists()
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def play(origin, service, folder):
    """Race each pair in turn, and otherwise press the first button. Gives the saved file."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, pairs = browser.new_page(), itertools.cycle(range(6))
        page.goto(f"{origin}/?participant=007&age=5&service={service}")
        with page.expect_download(timeout=120_000) as download:
            screen = page.locator("button:enabled").or_(page.get_by_text("All done")).first
            while "All done" not in screen.inner_text():
                buttons = page.locator("button:enabled").element_handles()
                pressed = buttons[next(pairs) if len(buttons) == 6 else 0]
                pressed.click()
                pressed.wait_for_element_state("hidden")
        saved = folder / download.value.suggested_filename
        download.value.save_as(saved)
        browser.close()
    return saved


def races(saved):
    return [row for row in json.loads(saved.read_text()) if row["phase"] == "learning"]


def test_it_uses_live_beliefs_and_saves_a_file_that_fits(origin, clone, tmp_path):
    with Deployment(tmp_path, EIGMIX_ALLOWED_ORIGINS=origin, EIGMIX_TOKEN="secret") as deployment:
        service = str(deployment.start("api").client.base_url).rstrip("/")
        saved = play(origin, service, tmp_path)

    ran = clone.eigmix("fit", saved, "--group-by=age", "--no-report")
    assert f"Trials: {len(races(saved))} learning, 3 generalization, 1 podium." in ran.stdout
    assert {row["participant"] for row in rows(tmp_path / "results/participants.csv")} == {"007"}

    clone.eigmix("analyze", saved, "--space=PERM", "--carry=live_eig")
    trials = rows(tmp_path / "results/trials.csv")
    *learning, last = (row for row in trials if row["phase"] == "learning")
    for row in (*learning, last):
        assert float(row["live_eig"]) == pytest.approx(float(row["eig_chosen"]))
    assert float(last["entropy_before"]) > 0.5
    assert float(last["entropy_after"]) == pytest.approx(0)
    assert [row["response"] for row in trials[-4:]] == ["RS", "BT", "BT", "BS>BC>GS>GC"]


def test_it_goes_on_when_the_service_refuses_its_origin(origin, clone, tmp_path):
    saved = play(origin, clone.env["EIGMIX_URL"], tmp_path)
    assert [row["live_eig"] for row in races(saved)] == [None] * 8
