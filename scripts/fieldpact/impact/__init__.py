"""What changed, how far it spreads, and which consumers it reaches."""
