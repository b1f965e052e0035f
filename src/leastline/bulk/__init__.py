"""Many lines at once: by group, by window and by series."""
