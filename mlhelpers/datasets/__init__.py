"""The `Dataset` class and the bundled datasets."""
