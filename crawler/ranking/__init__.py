"""Which site to visit next, and which of its pages. No I/O."""
