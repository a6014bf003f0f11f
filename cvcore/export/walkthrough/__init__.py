"""The walkthrough as data. The Report page and the HTML file both show it."""

from cvcore.export.walkthrough.build import Walkthrough, is_worth_weighing, walkthrough
from cvcore.export.walkthrough.in_use import RELIES_ON
from cvcore.export.walkthrough.step import Step, Subject

__all__ = ["RELIES_ON", "Step", "Subject", "Walkthrough", "is_worth_weighing", "walkthrough"]
