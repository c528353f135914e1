"""Facts about a function that change nothing in it."""
