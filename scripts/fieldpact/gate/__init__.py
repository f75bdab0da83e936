"""Rules, score and verdict."""
