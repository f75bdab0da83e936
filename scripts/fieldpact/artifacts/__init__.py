"""dbt's manifest and catalog, of any version, read into one typed `Project`."""
