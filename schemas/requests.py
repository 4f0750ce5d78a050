"""Requests that bring a study, whether as JSON or as tables with options."""

from typing import Any

import numpy as np
from marshmallow import Schema

from eigmix import limits
from eigmix.errors import InputError
from eigmix.evidence import Evidence
from eigmix.study import TRIAL_PHASES, Study, mark_yoked
from schemas.decoding import Strict, decode, load
from schemas.fields import Many, about, group, unknown
from schemas.rows import Row
from schemas.tables import TableOptions, read_study
from schemas.task import TaskField
from schemas.wire import Body


class StudySettings(Strict):
    """What any request about a study may set, in its JSON or among a table's options."""

    yoked = Many(
        group(""),
        limits.GROUPS,
        load_default=list,
        metadata=about('Groups that chose none of their races, as in `[{"mode": "passive"}]`.'),
    )


class TableStudy(TableOptions):
    task = TaskField()


def load_request(body: Body, for_json: Schema, for_tables: Schema) -> dict[str, Any]:
    if body.json is None:
        return _table_options(body, for_tables)
    request: dict[str, Any] = load(for_json, decode(body.json))
    return request


def _table_options(body: Body, schema: Schema) -> dict[str, Any]:
    """A form's `options`, with its `group_by` fields among them."""
    known = ("table", "participants", "group_by", "options")
    for name, _ in body.fields:
        if name in ("table", "participants"):
            raise InputError.at(name, "Must be sent as a file. With curl, put @ before its path.")
    given: list[tuple[str, str | bytes]] = [
        *body.fields,
        *((file.field, file.content) for file in body.files),
    ]
    for name, _ in given:
        if name not in known:
            mend = unknown(name[: limits.LABEL_LENGTH], known, "field of this form", "fields")
            raise InputError.at("form", f"{mend} Other settings go in the JSON of `options`.")
    texts = [value for name, value in given if name == "options"]
    if len(texts) > 1:
        raise InputError.at("options", "Is there twice. Put every option in one JSON object.")
    options = decode(texts[0], "options") if texts else {}
    factors = [value for name, value in body.fields if name == "group_by"]
    if factors and isinstance(options, dict) and options.setdefault("group_by", factors) != factors:
        raise InputError.at("group_by", "Differs from `group_by` in `options`. Give it once.")
    loaded: dict[str, Any] = load(schema, options, "options")
    return loaded


def study_in(request: dict[str, Any], body: Body) -> Study:
    """The study of a loaded request, or of the tables that came with it."""
    study: Study = request.get("study") or read_study(request["task"], request, body.files)
    return mark_yoked(study, request["yoked"]) if request["yoked"] else study


def what_was_read(data: Study | Evidence) -> Row:
    roster = data.roster
    sizes = enumerate(np.bincount(roster.group).tolist())
    read: Row = {
        "participants": len(set(roster.ids)),
        "groups": [{"group": roster.labels(k), "participants": size} for k, size in sizes],
    }
    if isinstance(data, Study):
        counts = np.bincount(data.trials.phase, minlength=len(TRIAL_PHASES)).tolist()
        read["trials"] = dict(zip(TRIAL_PHASES, counts, strict=True))
        read["skipped"] = [{"reason": why, "rows": rows} for why, rows in data.skipped.items()]
    return read
