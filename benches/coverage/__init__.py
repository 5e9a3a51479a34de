"""How often `interval` holds the true value, and how often `difference` cries wolf."""
