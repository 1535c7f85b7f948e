"""The algorithms. Nothing here reads a file or draws a picture."""
