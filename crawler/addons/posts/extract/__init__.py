"""Learning rules from a feed, and applying them to pages. No I/O."""
