"""Links in context (El-Beltagy et al.): group pages, mine their links, and link phrases. No I/O."""
