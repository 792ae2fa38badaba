"""Search engines behind one interface, one module for each."""
