"""From downloaded files to one notebook for each student."""
