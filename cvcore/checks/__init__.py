"""Reasons to doubt a score, each with its evidence and what to do about it."""

from cvcore.checks.catalogue import CHECKS, all_clear, audit
from cvcore.checks.finding import Answer, Finding, Severity

__all__ = ["CHECKS", "Answer", "Finding", "Severity", "all_clear", "audit"]
