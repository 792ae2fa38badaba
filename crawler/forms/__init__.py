"""A page's forms, as a browser submits them and as a person reads them. No I/O."""
