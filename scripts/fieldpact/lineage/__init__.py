"""One query into its column lineage. The only package that imports sqlglot."""
