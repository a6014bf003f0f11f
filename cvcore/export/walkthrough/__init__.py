"""The walkthrough as data. The Report page and the HTML file both show it."""

from cvcore.export.walkthrough.build import Walkthrough, reports_importance, walkthrough
from cvcore.export.walkthrough.in_use import RELIES_ON
from cvcore.export.walkthrough.step import ReportStep, Subject

__all__ = ["RELIES_ON", "ReportStep", "Subject", "Walkthrough", "reports_importance", "walkthrough"]
