"""Games of random calls over the public API, with a referee that knows where the walls are.

To cover a new feature, add a function to a module of ``calls``.
"""
