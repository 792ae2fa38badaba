"""Blog posts, read by rules that the blog's own feed teaches. No I/O."""
