"""Alert logs against incident logs, and the choice of a rule."""
