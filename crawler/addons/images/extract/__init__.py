"""Content images, the text that describes each, and its keywords. No I/O."""
