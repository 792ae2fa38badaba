"""Storing all of a source: paging, splitting, surfacing, and records' own pages."""
