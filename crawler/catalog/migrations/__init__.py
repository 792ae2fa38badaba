"""Alembic's environment. Each file in versions/ is named NNNN_area.py after its revision."""
