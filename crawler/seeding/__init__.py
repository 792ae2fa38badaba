"""Where a crawl starts: seed lists and search engines."""
