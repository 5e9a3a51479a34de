"""How often a leaderboard names detectors that never saw the data: `python -m benches.blind`."""
