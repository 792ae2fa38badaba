"""Fixtures and helpers. Every module here is loaded as a pytest plugin."""
