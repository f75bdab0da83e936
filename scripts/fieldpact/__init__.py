"""Semantic data contracts for dbt."""
