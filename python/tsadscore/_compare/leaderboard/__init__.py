"""Many detectors on many series.

================  ===================================================================
``records``       what a board holds: a cell for each detector, run and series
``arguments``     detectors, runs and thresholds, as callers give them
``long_tables``   the same from one long table
``corpus``        what the labels say about each series, and whose scores it borrows
``tasks``         scoring some detectors, and their controls, on one series
``schedule``      which tasks there are
``workers``       handing tasks to threads or an executor
``run``           `leaderboard` itself
``encoding``      records as JSON
``functions``     telling whether the caller's own metric has changed
``files``         saved boards and checkpoints
``frames``        boards from and to data frames
``combining``     merging boards, and selecting from one
``summary``       figures, intervals and ranks
``significance``  tests
``tables``        text, Markdown, LaTeX and HTML
``board``         the class `Leaderboard`, which offers all of these
================  ===================================================================
"""
