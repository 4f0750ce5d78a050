import json
import random

from tests.cli.shell import CLEAN, LAB, files, rows

RACES = 80


def test_it_writes_the_services_lists(api, eigmix, tmp_path):
    ran = eigmix("analyze", CLEAN, "--group-by=age")
    assert "Read 4 participants in 3 groups" in ran.stdout
    for name in ("trials", "pairs"):
        form = {"files": {"table": CLEAN.read_bytes()}, "data": {"group_by": "age"}}
        served = api.post("/v1/analyses", params={"csv": name}, **form).content
        assert (tmp_path / f"results/{name}.csv").read_bytes() == served


def test_a_rerun_without_pairs_leaves_no_stale_ones(eigmix, tmp_path):
    eigmix("analyze", CLEAN)
    ran = eigmix("analyze", LAB / "jspsych-style.json", "--space=CA", "--carry=load", "--no-pairs")
    assert files(tmp_path / "results") == {"trials.csv"}
    assert "in place of the earlier run's" in ran.stdout
    assert "Skipped" in ran.stdout
    trials = rows(tmp_path / "results/trials.csv")
    assert {(row["space"], row["load"]) for row in trials} == {("CA", "high"), ("CA", "low")}


def test_a_long_analysis_is_queued_on_a_private_service(alone, tmp_path):
    items, chance = list("ABCDEFGHIJKLMNOPQRST"), random.Random(1)
    pairs = [sorted(chance.sample(items, 2)) for _ in range(RACES)]
    races = [{"winner": winner, "loser": loser} for winner, loser in pairs]
    (tmp_path / "study.json").write_text(json.dumps({"participants": [{"id": 1, "races": races}]}))
    (tmp_path / "task.json").write_text(json.dumps({"items": items}))
    ran = alone.eigmix("analyze", "study.json", "--task=task.json")
    assert "runs as a job" in ran.stderr
    assert len(rows(tmp_path / "results/trials.csv")) == RACES
    assert len(rows(tmp_path / "results/pairs.csv")) == RACES * 190
