"""Detectors against chance and each other.

For a leaderboard, ``run`` hands out ``tasks``, and ``board`` holds the outcome.
"""
