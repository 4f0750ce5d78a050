"""The routes of the science, one module a resource."""

from schemas.analyses import AnalysisTableOptionsSchema
from schemas.fit_request import FitTableOptionsSchema
from service.routes import analyses, beliefs, fits, planning, reports

BLUEPRINTS = [
    beliefs.blueprint,
    analyses.blueprint,
    fits.blueprint,
    planning.simulations,
    planning.blueprint,
    reports.blueprint,
]

# No route takes these as its JSON, but the descriptions of forms refer to them.
SCHEMAS = {
    "AnalysisTableOptions": AnalysisTableOptionsSchema,
    "FitTableOptions": FitTableOptionsSchema,
}
