"""Arguments in, exit code out. Heavy imports stay inside the commands."""
