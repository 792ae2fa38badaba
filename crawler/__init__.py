"""Formscout: find a topic's search forms, catalog them and make them callable."""
