"""Blog posts, read by rules that are learned from each blog's own feed."""
