"""Readers' accounts and profiles, and what readers can do."""
