"""The catalog in other tools' formats, one module a format."""
