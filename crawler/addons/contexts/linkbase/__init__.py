"""Contexts, their pages and their links: the shared linkbase, and each reader's own."""
