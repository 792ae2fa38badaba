"""Grouping pages, mining their links, and linking phrases. No I/O."""
