"""The course's question types, in one module for each lesson. `catalogue.py` finds every module that is here."""
