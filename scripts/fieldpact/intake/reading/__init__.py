"""From the bytes that a supplier sent to typed rows. Nothing is guessed, and no row is dropped."""
