import re
import shutil
import subprocess

import pytest

from tests.cli.shell import EXAMPLES, rows
from tests.support import need

SCRIPTS = {
    "curl": "sh examples/curl/fit.sh",
    "python": "python examples/python/fit.py",
    "r": "Rscript examples/r/fit.R",
}


def run(clone, name, status=0):
    assert SCRIPTS[name] in (EXAMPLES / "README.md").read_text()
    if name == "curl":
        need(shutil.which("curl") and shutil.which("jq"), "curl or jq is not installed.")
    if name == "r":
        need(shutil.which("Rscript"), "R is not installed.")
        loaded = subprocess.run(["Rscript", "-e", "library(httr2)"], capture_output=True)
        need(loaded.returncode == 0, "R's httr2 is not installed.")
    return clone.run(*SCRIPTS[name].split(), status=status)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_fits_all_the_files_and_saves_the_report(api, clone, name):
    ran = run(clone, name)
    path = "/v1/fits/" + api.get("/v1/fits").json()["fits"][0]["id"]
    result = api.get(path).json()["result"]
    assert result["read"]["participants"] == 48
    printed = re.findall(r"(?:PERM|CA) - (?:RAND|PERM)[ ,]+(-?[\d.]+)", ran.stdout)
    means = [row["mean"] for phase in result["phases"].values() for row in phase["contrasts"]]
    assert list(map(float, printed)) == pytest.approx(means, abs=0.00501)
    assert "</html>" in (clone.folder / "report.html").read_text()


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_shows_the_services_error(clone, name):
    (clone.folder / "examples/data/options.json").write_text('{"colums": {}}')
    assert "colums" in run(clone, name, status=1).stderr


def test_the_example_data_are_their_designs_simulated_children(clone):
    clone.eigmix("simulate", "examples/designs/two-ages.json")
    simulated = {r["participant"]: r["age"] for r in rows(clone.folder / "simulated/study.csv")}
    assert {r["child"]: r["age"] for r in rows(EXAMPLES / "data/children.csv")} == simulated
