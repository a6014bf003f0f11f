"""What values look like in a notebook: HTML with no script, that fetches nothing and fits nothing.

Importing this package registers the displays with `cvcore.display`.
"""

from cvcore.notebook import data, results, studies

__all__ = ["data", "results", "studies"]
