"""The experiments behind the Learn page."""

from cvcore.lessons.catalogue import LESSONS
from cvcore.lessons.lesson import Lesson, Scene

__all__ = ["LESSONS", "Lesson", "Scene"]
