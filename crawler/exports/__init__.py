"""The catalog in other tools' formats."""
