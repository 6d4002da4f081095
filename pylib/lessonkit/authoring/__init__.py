"""Markdown to lesson model to HTML, as a Python-Markdown extension. Never imports mkdocs."""
