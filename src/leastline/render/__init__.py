"""A document becomes each output format. No statistics."""
