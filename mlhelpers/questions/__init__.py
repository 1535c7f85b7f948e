"""The question bank, and its two uses: `ml.practice()` and `mlhelpers quiz`.

A file of question types needs only the names that are exported here.
"""

from mlhelpers.questions.answers import Choice, Integers, Number
from mlhelpers.questions.formatting import format_number, format_table, join_values
from mlhelpers.questions.question import Figure, Mistake, Question, define_question_type
from mlhelpers.questions.scenarios import Option, Scenario, choose_scenario

__all__ = [
    "Choice",
    "Figure",
    "Integers",
    "Mistake",
    "Number",
    "Option",
    "Question",
    "Scenario",
    "choose_scenario",
    "define_question_type",
    "format_number",
    "format_table",
    "join_values",
]
