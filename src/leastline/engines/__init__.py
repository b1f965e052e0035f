"""Dask and Spark: each partition is summarised where it lies, and the summaries merge as a tree."""
