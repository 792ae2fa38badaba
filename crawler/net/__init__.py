"""The one way out to the network, and the rules that every request obeys."""
