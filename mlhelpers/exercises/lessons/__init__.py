"""The exercises themselves. Learners: the solutions are in here."""
