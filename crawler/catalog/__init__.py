"""The store: the core's tables and queries, and all migrations."""
