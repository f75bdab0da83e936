"""Made-up data for the reference pipelines. The same bytes come out on every run."""
