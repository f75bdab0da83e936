"""A batch's figures, and how far they may lie from those of accepted batches."""
