"""Execute a student's cells in one process and the tests in another. Only plain data passes between them."""
