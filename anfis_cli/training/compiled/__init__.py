"""The objectives of the search, compiled by Numba. Only a search imports this package."""
