"""What leaves the dashboard: the walkthrough, a script and spreadsheets."""

from cvcore.export.appendix import Section, appendix_sections
from cvcore.export.document import IMAGE_FORMAT, document, to_html
from cvcore.export.safe_csv import as_csv
from cvcore.export.script import script_files, script_zip, to_script
from cvcore.export.script.reading import file_stem
from cvcore.export.sheets import SHEETS, to_csv, too_long
from cvcore.export.walkthrough import RELIES_ON, ReportStep, Walkthrough, reports_importance, walkthrough

__all__ = [
    "IMAGE_FORMAT",
    "RELIES_ON",
    "SHEETS",
    "ReportStep",
    "Section",
    "Walkthrough",
    "appendix_sections",
    "as_csv",
    "document",
    "file_stem",
    "reports_importance",
    "script_files",
    "script_zip",
    "to_csv",
    "to_html",
    "to_script",
    "too_long",
    "walkthrough",
]
