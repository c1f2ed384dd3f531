"""Figures of stored runs, and the page that holds them."""
