"""The contract schema, and the contracts that a project declares."""
