"""The walkthrough as data. The Report page and the HTML file both show it."""

from cvcore.export.walkthrough.build import Walkthrough, walkthrough
from cvcore.export.walkthrough.step import Step, Subject

__all__ = ["Step", "Subject", "Walkthrough", "walkthrough"]
