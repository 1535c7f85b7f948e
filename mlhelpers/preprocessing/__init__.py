"""Infer a schema from a user's data, and encode its features and targets as arrays."""
