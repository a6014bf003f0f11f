"""What leaves the dashboard: the walkthrough, a script and spreadsheets."""

from cvcore.export.document import to_html
from cvcore.export.script import script_files, to_script
from cvcore.export.sheets import to_csv

__all__ = ["script_files", "to_csv", "to_html", "to_script"]
