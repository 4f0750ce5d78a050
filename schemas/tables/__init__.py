"""The table reader. So far it reads only the clean CSV table, and no layout option."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from eigmix.errors import InputError
from eigmix.evidence import Evidence, assemble_evidence
from eigmix.study import Round, Study
from eigmix.task import Task
from schemas.decoding import load
from schemas.study import StudySchema
from schemas.tables.options import ALL, TableOptions
from schemas.tables.writing import study_rows
from schemas.task import dump_task
from schemas.wire import Upload

__all__ = ["TableOptions", "read_evidence", "read_study", "study_rows"]


def _rows(files: Sequence[Upload]) -> list[dict[str, str]]:
    texts = [file.content.decode() for file in files if file.field == "table"]
    if not texts:
        raise InputError.at("table", "There is no table. Send one or more files as `table`.")
    return [row for text in texts for row in csv.DictReader(io.StringIO(text))]


def read_study(task: Task, options: Mapping[str, Any], files: Sequence[Upload]) -> Study:
    people: dict[str, dict[str, Any]] = {}
    for row in _rows(files):
        group = {name: row[name] for name in options["group_by"]}
        new = {"id": row["participant"], "group": group, "races": [], "predictions": []}
        entry = people.setdefault(row["participant"], new)
        if row["phase"] == "podium":
            entry["podium"] = row["response"].split(">")
            continue
        key, column = ("races", "winner") if row["winner"] else ("predictions", "response")
        loser = row["item_a"] if row[column] == row["item_b"] else row["item_b"]
        entry[key].append({"winner": row[column], "loser": loser})
    study: Study = load(
        StudySchema(), {"task": dump_task(task), "participants": [*people.values()]}
    )
    return study


def read_evidence(options: Mapping[str, Any], files: Sequence[Upload]) -> Evidence:
    rows, factors, models = _rows(files), options["group_by"], options["evidence_columns"]
    who, *others = rows[0]
    models = [name for name in others if name not in factors] if models == ALL else models
    entries = [Round(row[who], tuple(row[name] for name in factors)) for row in rows]
    values = np.array([[float(row[name]) for name in models] for row in rows])
    return assemble_evidence(factors, entries, models, values)
