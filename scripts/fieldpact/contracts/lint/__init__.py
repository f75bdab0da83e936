"""Mistakes and weak spots in contracts, each with its file and line."""
