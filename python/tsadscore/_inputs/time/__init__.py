"""Points and lengths of time."""
