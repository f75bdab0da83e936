"""Supplier deliveries: read as text, judged by nine gates, and published whole or not at all."""
