"""Parsing a body with an AND/OR graph.

`graph` scores any such graph, `search` finds its best parses, and `body` builds one from poses.
"""
