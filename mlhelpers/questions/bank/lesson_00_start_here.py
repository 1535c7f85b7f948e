"""Lesson 00: the kinds of learning."""

from random import Random

from mlhelpers.questions import Option, Question, Scenario, choose_scenario, define_question_type


@define_question_type(0, "What kind of task?")
def ask_task_kind(rng: Random) -> Question:
    classification, regression, unsupervised = options = [
        Option(
            "Classification", "Classification predicts one of a few named classes, from labelled examples."
        ),
        Option(
            "Regression", "Regression predicts a quantity, for which a near miss is better than a far one."
        ),
        Option("Unsupervised learning", "Learning is unsupervised only if the examples have no labels."),
    ]
    count = rng.randrange(300, 1000, 100)
    return choose_scenario(
        rng,
        "What kind of task is this?",
        options,
        Scenario(
            classification,
            f"A post office has {count} pictures of handwritten digits, each marked with its digit. "
            f"It wants to read new ones.",
            "There are labels, and they are names. Reading a 7 as an 8 is no better than reading it as a 1.",
            {regression: "A label that is written as a number is not always a quantity."},
        ),
        Scenario(
            classification,
            f"A garage has the sensor readings of {count} engines, "
            f"and knows which of three faults each one had. It wants to name the fault of the next.",
            "Each example has a label, which is one of three classes.",
        ),
        Scenario(
            regression,
            f"A vet has measured and weighed {count} calves. "
            f"She wants to predict a calf's weight from its measurements alone.",
            "Each example has a label, the weight, and that is a quantity.",
        ),
        Scenario(
            regression,
            f"A bakery has recorded the weather and the number of loaves sold on {count} days. "
            f"It wants to predict tomorrow's number.",
            "The label is a count. Missing it by 2 loaves is better than missing it by 50, so it is a quantity.",
        ),
        Scenario(
            unsupervised,
            f"A library has the loans of {count} readers. "
            f"It wants to find out whether they fall into groups, and has no groups in mind.",
            "Nobody has said which reader belongs where, so there are no labels to learn from.",
            {classification: "A classifier needs examples whose classes are known already."},
        ),
    )
