"""scripts/bench: whole processes, timed side by side."""
