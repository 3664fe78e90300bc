"""Parsing a body with an AND/OR graph.

`graph` scores and searches any such graph, and `body` builds one from examples of poses.
"""
