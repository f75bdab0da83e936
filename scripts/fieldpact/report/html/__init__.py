"""One HTML file in which to search columns, read contracts and follow lineage."""
