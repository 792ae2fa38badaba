"""The call behind a script's search: learned once in the browser, then made by plain HTTP.

Start at `learning.learn_call` and `caller.Caller`.
"""
