"""The routes of the science, one module a resource."""

from flask_smorest import Blueprint

BLUEPRINTS: list[Blueprint] = []
