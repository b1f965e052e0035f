"""The compiled loops behind many fits. Importing any of them loads numba."""
