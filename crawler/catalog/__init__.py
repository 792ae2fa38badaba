"""The store: tables, migrations and queries. The only SQL."""
