"""Each module here has a `FEATURE`, which the service finds by itself."""
