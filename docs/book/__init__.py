"""Builds the course as a static site: ``python -m docs.book``."""
