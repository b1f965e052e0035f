"""Exact sums and the statistics that follow from them. No I/O and no presentation."""
