"""Scores turned into *evidence*: the log of how much likelier a score is for a positive.

Evidence is the calibrated log-odds less the validation set's own, so it holds at any prior, and
flagging pays where it reaches the log of the slope. Everything here works on cuts (see `Curve`).
"""
