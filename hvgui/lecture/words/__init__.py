"""A slide's words: reading their Markdown, and setting them as shapes."""
