"""The raw, quarantine and published folders, and the ledger of what is in them."""
