"""Reasons to doubt a score, each with its evidence and what to do about it."""

from cvcore.checks.catalogue import CHECKS, all_clear, audit
from cvcore.checks.finding import SEVERITY_WORDS, Answer, Finding, Findings, Severity
from cvcore.checks.rivals import try_rivals

__all__ = ["CHECKS", "SEVERITY_WORDS", "Answer", "Finding", "Findings", "Severity", "all_clear", "audit", "try_rivals"]
