"""Links in context (El-Beltagy et al.), and the reader in which people browse with them."""
