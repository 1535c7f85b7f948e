"""Present the findings of an experiment: `wording` has the sentences, and `rendering` lays them out."""
