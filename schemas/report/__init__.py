"""A fit or a plan as one HTML page, and its figures as SVG.

The API and the command line import this file, so it must not import the drawing modules beside it.
"""

# A figure that does not apply to some fit or plan answers 404 there, with the reason.
FIT_FIGURES = ("shares", "contrasts", "participants", "efficiency", "temperatures", "chains")
PLAN_FIGURES = ("power", "recovery", "confusion")
