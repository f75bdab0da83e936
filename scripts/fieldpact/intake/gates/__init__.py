"""The gates, one a file. Each only judges."""
