"""What the data of two environments shows about a change."""
