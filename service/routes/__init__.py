"""The routes of the science, one module a resource."""

from service.routes import analyses, beliefs, fits, planning, reports

BLUEPRINTS = [
    beliefs.blueprint,
    analyses.blueprint,
    fits.blueprint,
    planning.simulations,
    planning.blueprint,
    reports.blueprint,
]
