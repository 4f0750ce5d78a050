"""Requests that bring a study, whether as JSON or as tables with options."""

from typing import Any

import numpy as np
from marshmallow import Schema, fields

from eigmix import limits
from eigmix.errors import InputError
from eigmix.evidence import Evidence
from eigmix.study import TRIAL_PHASES, Study, mark_yoked
from schemas.decoding import Strict, decode, load
from schemas.fields import Many, about, group, unknown
from schemas.rows import Row
from schemas.study import StudySchema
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


class JsonStudy(Strict):
    study = fields.Nested(StudySchema, required=True)


class TableStudy(TableOptions):
    task = TaskField()


def table_options(body: Body, schema: Schema) -> dict[str, Any]:
    """A form's `options`, with its `group_by` fields among them."""
    known = ("table", "participants", "group_by", "options")
    for name, _ in body.fields:
        if name in ("table", "participants"):
            raise InputError.at(name, "Must be sent as a file. With curl, put @ before its path.")
    given = [*body.fields, *((file.field, file.content) for file in body.files)]
    for name, _ in given:
        if name not in known:
            mend = unknown(name[: limits.LABEL_LENGTH], known, "field of this form", "fields")
            raise InputError.at("form", f"{mend} Other settings go in the JSON of `options`.")
    texts = [value for name, value in given if name == "options"]
    if len(texts) > 1:
        raise InputError.at("options", "Is there twice. Put every option in one JSON object.")
    options = decode(texts[0], "options") if texts else {}
    if isinstance(options, dict) and (factors := [v for k, v in body.fields if k == "group_by"]):
        if options.setdefault("group_by", factors) != factors:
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
