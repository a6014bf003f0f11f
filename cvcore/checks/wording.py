"""What findings are called, wherever they are shown."""

SEVERITY_WORDS = {"flatters": "May flatter", "distorts": "May mislead", "handled": "Handled", "caution": "Keep in mind"}
