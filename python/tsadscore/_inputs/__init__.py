"""The one place where users' arguments become what the kernels take.

Each module uses only those above it.

=============  =====================================================================
``options``    numbers and ranges given as arguments
``spelling``   names that two tables were meant to share
``numbering``  numbers for keys that are Python objects
``backends``   the containers of each dataframe library
``columns``    one container of numbers, as a flat array or as scanned labels
``time``       points and lengths of time, and time axes
``groups``     the rows of a long table, by key
``logs``       tables and lists of events
``series``     a container, as its columns and the keys of its rows
``rows``       the rows that `to_labels` is to label
``pairing``    series that belong together, lined up row by row
``by``         what ``by=`` says: names, or columns of keys
``batch``      any arguments, as checked series by key
``signatures`` what type checkers are told of functions that take batches
=============  =====================================================================
"""
