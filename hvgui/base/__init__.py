"""What every room may use: errors, progress, the cache, files and numbers as text."""
