"""Analyses and tournaments: for the terminal, for pages and for spreadsheets."""
