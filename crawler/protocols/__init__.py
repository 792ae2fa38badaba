"""Standard search protocols: how each is noticed, described as a `Form`, asked and read. No I/O.

Start at `discovery.EndpointFinder`.
"""
