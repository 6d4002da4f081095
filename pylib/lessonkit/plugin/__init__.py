"""The MkDocs plugin. It only connects MkDocs to the rest, and no other package imports mkdocs."""

from lessonkit.plugin.building import BuildFailed, build_course
from lessonkit.plugin.events import LessonkitPlugin

__all__ = ["BuildFailed", "LessonkitPlugin", "build_course"]
