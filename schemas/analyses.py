"""A request for an analysis, and its two lists."""

from collections.abc import Sequence

import numpy as np
from marshmallow import fields

from eigmix import limits, screening
from eigmix.analysis import MEASURES, Analysis, Analyst
from eigmix.errors import InputError
from eigmix.study import Study
from schemas import results
from schemas.analysis_rows import pair_rows, trial_rows
from schemas.beliefs import spaces_field
from schemas.lists import no_rows
from schemas.requests import StudySettings, TableStudy, load_request, study_in, what_was_read
from schemas.rows import csv_document, json_list, json_object
from schemas.storage import pack, pack_data, unpack, unpack_data
from schemas.study import StudySchema
from schemas.task import chosen
from schemas.wire import Body, Document, Submission

LISTS = ("trials", "pairs")
# A queued analysis with more rows keeps its lists out of the polled result.
POLLED_ROWS = 500_000


class AnalysisOptions(StudySettings):
    spaces = spaces_field()


class AnalysisRequestSchema(AnalysisOptions):
    study = fields.Nested(StudySchema, required=True)


class AnalysisTableOptionsSchema(AnalysisOptions, TableStudy):
    pass


_JSON, _TABLE = AnalysisRequestSchema(), AnalysisTableOptionsSchema()


def _admit(body: Body, lists: Sequence[str], queued: bool) -> tuple[Analyst, tuple[str, ...]]:
    request = load_request(body, _JSON, _TABLE)
    if request.get("evidence_columns"):
        raise InputError.at(
            "options.evidence_columns", "Log evidences have no trials. Send them to /v1/fits."
        )
    study = study_in(request, body)
    spaces = chosen(request["spaces"], study.task.spaces, "spaces")
    screening.refuse_unusable(study, spaces)
    mend = "Leave the pairs out with ?pairs=none, or send the study in parts."
    limits.check(
        "study", _row_count(study, lists) * len(spaces), limits.ANALYSIS_ROWS, "rows", mend
    )
    analyst = Analyst(study)
    seconds = analyst.seconds(spaces)
    mend = "Leave the largest space out of `spaces`, or send the study in parts."
    held = analyst.histories.state_count * len(study.task.pairs) * len(spaces)
    limits.check(
        "study", held, limits.ANALYSIS_VALUES, "values (distinct histories x pairs x spaces)", mend
    )
    limits.check("study", seconds, limits.QUEUED_SECONDS, "seconds of work, roughly,", mend)
    if not queued:
        mend = "Run the same request as a queued job, with POST /v1/analyses?queue=true."
        limits.check(
            "study", np.ceil(seconds), limits.IMMEDIATE_SECONDS, "seconds of work, roughly,", mend
        )
    return analyst, spaces


def _row_count(study: Study, lists: Sequence[str]) -> int:
    return len(study.trials) + ("pairs" in lists) * len(study.races) * len(study.task.pairs)


def answer(body: Body, lists: Sequence[str], csv: str | None) -> Document:
    analyst, spaces = _admit(body, [csv] if csv else lists, queued=False)
    return document(analyst.study, [analyst.analyse(name) for name in spaces], lists, csv)


def prepare_analysis(body: Body, lists: Sequence[str]) -> Submission:
    analyst, spaces = _admit(body, lists, queued=True)
    inputs = {
        "data": pack_data(analyst.study),
        "settings": pack({"spaces": spaces, "lists": lists}, {}),
    }
    return Submission(inputs, {"read": what_was_read(analyst.study)})


def queued_outputs(
    study: Study, analyses: Sequence[Analysis], lists: Sequence[str]
) -> dict[str, bytes]:
    polled = _row_count(study, lists) * len(analyses) <= POLLED_ROWS
    arrays = {
        f"{place}.{name}": values
        for place, each in enumerate(analyses)
        for name, values in [
            *each.measures.items(),
            ("state", each.state),
            ("p_first", each.p_first),
            ("eig", each.eig),
        ]
    }
    return {
        "result": b"".join(document(study, analyses, lists if polled else (), None).chunks),
        "analyses": pack({"spaces": [each.space for each in analyses]}, arrays),
    }


def stored_csv(data: bytes, stored: bytes, name: str) -> Document:
    study, (header, arrays) = unpack_data(data), unpack(stored)
    assert isinstance(study, Study)
    analyses = [
        Analysis(
            space,
            {measure: arrays[f"{place}.{measure}"] for measure in MEASURES},
            *(arrays[f"{place}.{key}"] for key in ("state", "p_first", "eig")),
        )
        for place, space in enumerate(header["spaces"])
    ]
    return document(study, analyses, (), name)


def document(
    study: Study, analyses: Sequence[Analysis], lists: Sequence[str], csv: str | None
) -> Document:
    rows = {"trials": trial_rows, "pairs": pair_rows}
    if csv:
        found = rows[csv](study, analyses)
        empty = not found[0].picks.size
        return csv_document(
            no_rows(results.Analysis, csv, study.roster.factors) if empty else found, csv
        )
    notices = screening.notices(study, [each.space for each in analyses])
    small = {"read": what_was_read(study), "warnings": [notice._asdict() for notice in notices]}
    return Document(
        json_object(small, {name: json_list(rows[name](study, analyses)) for name in lists})
    )
