"""A reply, decoded and parsed once, for every reader. No I/O."""
