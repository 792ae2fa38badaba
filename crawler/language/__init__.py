"""Words of other languages: where they end, and what they are in English."""
