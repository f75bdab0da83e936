"""The demo, one scene a file. An incident's `play` returns whether it was stopped."""
