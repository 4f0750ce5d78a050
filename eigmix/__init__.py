"""The science: tasks, hypothesis spaces, beliefs, the strategy mixture and its summaries."""

from importlib.metadata import version

__version__ = version("eigmix")
