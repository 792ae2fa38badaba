"""Readers: who they are, and what they have done."""
