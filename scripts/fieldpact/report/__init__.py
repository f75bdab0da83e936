"""Results as text, Markdown and JSON. No logic lives here."""
