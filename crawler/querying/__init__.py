"""Filling in a form, reading what comes back, and doing so for many forms or many queries."""
