"""Deciding by the money at stake, where each case has its own costs."""
