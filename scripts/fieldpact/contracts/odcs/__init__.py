"""Contracts to and from the Open Data Contract Standard, version 3."""
