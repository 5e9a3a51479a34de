"""Series made from other series: folds, ensembles, and scores per window."""
