"""Training many runs: their order, local workers and Dask."""
