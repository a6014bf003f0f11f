"""Results kept in one file, which opens again with nothing fitted or guessed."""

from cvcore.project.archive import SUFFIX, is_project
from cvcore.project.file import Project, load_project, open_project
from cvcore.project.saving import save_project

__all__ = ["SUFFIX", "Project", "is_project", "load_project", "open_project", "save_project"]
