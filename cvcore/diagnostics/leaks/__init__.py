"""Columns that give the target away. Each module here measures one way of doing so, against chance."""

from cvcore.diagnostics.leaks.search import find_leaks

__all__ = ["find_leaks"]
