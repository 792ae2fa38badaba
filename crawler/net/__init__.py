"""The way out: which addresses, how often and how much. Crawls and the client share these rules."""
