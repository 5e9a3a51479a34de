"""Events on real time: sets of intervals, conversion to and from labels, and alert logs."""
