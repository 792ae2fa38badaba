"""Asking sources of any kind, and judging how whole their answers are."""
