"""Detectors against chance and against each other."""
