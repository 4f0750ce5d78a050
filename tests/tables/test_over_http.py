"""Through the service, every way of saving the same trials gives the same analysis."""

import json

import pytest

from tests.tables.support import LAB, LAB_FILES, ROWS, edited, own_layout, upload, workbook

GROUPS = {"group_by": ["age", "load"]}
CASES = {path.name: ([upload(path)], GROUPS) for path in LAB_FILES}
CASES["workbook"] = [upload(workbook(data=ROWS), "study.xlsx")], GROUPS
CASES |= {name: own_layout(name) for name in ("loops", "events")}


def post(api, files, options):
    parts = [(file.field, (file.filename, file.content)) for file in files]
    return api.post("/v1/analyses", files=parts, data={"options": json.dumps(options)})


def analysis(api, files, options):
    response = post(api, files, options)
    assert response.status_code == 200, response.text
    answer = response.json()
    # Loop counters start from 0, and `source_trial` is as the file had it.
    return [[row | {"source_trial": None} for row in answer[name]] for name in ("trials", "pairs")]


@pytest.mark.parametrize("case", CASES)
def test_a_lab_file_gives_the_result_of_the_clean_one(api, case):
    trials, pairs = analysis(api, [upload(LAB / "clean.csv")], GROUPS)
    assert len(trials) == 2 * len(ROWS[1:])
    assert analysis(api, *CASES[case]) == [trials, pairs]


def test_a_fault_reaches_the_sender_with_its_place(api):
    response = post(api, [upload(edited(3, winner="BS"), "lab.csv")], GROUPS)
    assert response.status_code == 422
    assert "lab.csv, row 3, column winner" in response.text
