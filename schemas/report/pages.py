"""What the routes ask of a helper: a page, or one figure."""

import re
from base64 import b64encode
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from eigmix.figures.labels import printable
from eigmix.mixture.estimates import MAX_RHAT, MIN_ESS
from eigmix.notices import counted, listed
from schemas.report import POLICY, fit_figures, plan_figures
from schemas.report.checked import checked
from schemas.report.compared import compared
from schemas.report.fit_tables import SURE, TABLES
from schemas.report.fitted import Fitted
from schemas.report.parts import Absent, Figure, number, phase_name
from schemas.report.planned import AIM, Planned
from schemas.report.verdict import findings
from schemas.task import dump_task
from schemas.wire import Document


def _with_code(message: str) -> Markup:
    """The API's messages put the names of fields between backticks."""
    return Markup(re.sub("`([a-z_.]+)`", r"<code>\1</code>", str(escape(message))))


def _download(svg: str) -> str:
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"


_TEMPLATES = Environment(
    loader=PackageLoader("schemas.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "with_code": _with_code,
    "download": _download,
    "counted": counted,
    "listed": listed,
    "number": number,
    "phase_name": phase_name,
}
_TEMPLATES.tests["absent"] = lambda part: isinstance(part, Absent)
_TEMPLATES.globals |= {
    "POLICY": POLICY,
    "MAX_RHAT": MAX_RHAT,
    "MIN_ESS": MIN_ESS,
    "SURE": SURE,
    "AIM": AIM,
    "VERSION": version("eigmix"),
}


def _page(template: str, **values: Any) -> Document:
    text = _TEMPLATES.get_template(template).render(values)
    return Document([printable(text).encode()], "text/html")


def _file(figure: Figure | Absent) -> bytes | str:
    """The SVG, or else why there is none."""
    return figure.reason if isinstance(figure, Absent) else figure.svg.encode()


def fit_page(id: str, result: bytes, data: bytes, draws: bytes, checks: bytes | None) -> Document:
    fit = Fitted(result, data, draws)
    comparisons = compared(fit)
    return _page(
        "fit.html",
        id=id,
        fit=fit,
        result=fit.result,
        findings=findings(fit, comparisons.rows),
        figures={name: draw(fit) for name, draw in fit_figures.FIGURES.items()},
        tables={name: make(fit) for name, make in TABLES.items()},
        compared=comparisons,
        checks=checked(fit, checks) if checks else None,
    )


def fit_figure(name: str, result: bytes, data: bytes, draws: bytes) -> bytes | str:
    return _file(fit_figures.FIGURES[name](Fitted(result, data, draws)))


def plan_page(id: str, result: bytes, request: bytes) -> Document:
    plan = Planned(result, request)
    return _page(
        "plan.html",
        id=id,
        plan=plan,
        result=plan.result,
        task=dump_task(plan.design.task),
        figures={name: draw(plan) for name, draw in plan_figures.FIGURES.items()},
    )


def plan_figure(name: str, result: bytes, request: bytes) -> bytes | str:
    return _file(plan_figures.FIGURES[name](Planned(result, request)))
