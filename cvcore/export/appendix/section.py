"""One section of the appendix."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from cvcore.export.walkthrough.step import Chart


@dataclass(frozen=True, eq=False)
class Section:
    """All its text is plain, and must be escaped by whatever shows it."""

    title: str
    tripod: str
    """The items of the TRIPOD checklist (2015) that it answers."""
    parts: Sequence[str | pd.DataFrame | Chart]
    """Paragraphs, tables of text and charts, in order."""

    @property
    def caption(self) -> str:
        return f"TRIPOD {self.tripod}"
