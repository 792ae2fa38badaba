"""A reply to its records, with no rule for any one site. No I/O."""
