"""What a form asks for, and which topic it belongs to. No network."""
