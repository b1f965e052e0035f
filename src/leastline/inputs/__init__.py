"""Anything a user holds becomes named, typed columns, or batches of them."""
