"""The compiled path to exact sums. Importing anything here loads numba."""
