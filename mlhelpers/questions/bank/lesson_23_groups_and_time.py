"""Lesson 23: folds by group and by time."""

from random import Random

from mlhelpers.questions import (
    Mistake,
    Number,
    Option,
    Question,
    Scenario,
    choose_scenario,
    define_question_type,
    format_number,
)


@define_question_type(23, "Several photographs each")
def ask_group_leak(rng: Random) -> Question:
    class_count = rng.choice([2, 4, 5])
    known_count = rng.randrange(20, 190, 20)
    size = 200
    stranger_count = size - known_count
    accuracy = (known_count + stranger_count / class_count) / size
    return Question(
        f"Each person is given one of {class_count} equally likely labels at random, "
        f"and has several nearly identical photographs. "
        f"Of {size} test photographs, {known_count} show somebody who is also in the training set. "
        f"For those, the nearest neighbour is always the same person.",
        "What test accuracy should you expect of kNN with k = 1, as a proportion?",
        Number(accuracy, decimals=2),
        [
            f"The {known_count} familiar photographs are all right. "
            f"A stranger's label cannot be predicted, so 1 in {class_count} of the other {stranger_count} is right.",
            f"That makes ({known_count} + {stranger_count // class_count}) / {size} = "
            f"{format_number(accuracy)}, from a model that knows nothing about new people.",
        ],
        [
            Mistake(
                1 / class_count,
                "That is the accuracy on new people, which grouped folds would report. This test set is not all new.",
            ),
            Mistake(
                known_count / size, "Some photographs of new people are classified correctly too, by chance."
            ),
        ],
    )


@define_question_type(23, "Which folds?")
def ask_fold_kind(rng: Random) -> Question:
    shuffled, grouped, forward = options = [
        Option(
            "Shuffled folds",
            "Shuffling is fair only if the future examples are related to the training set just as its own "
            "examples are to each other.",
        ),
        Option(
            "Folds that keep each group of related examples together",
            "Grouped folds are for a model that will meet new people, places or other groups.",
        ),
        Option(
            "Training on earlier examples, and testing on later ones",
            "A test by time is for a model that will predict a future that may differ from the past.",
        ),
    ]
    count, repeat_count = rng.randrange(40, 100, 10), rng.randint(5, 12)
    return choose_scenario(
        rng,
        "Which evaluation matches that use?",
        options,
        Scenario(
            grouped,
            f"You have {repeat_count} recordings from each of {count} patients, all made on one day. "
            f"The model will diagnose other patients.",
            "The patients will be new, so hold out whole patients.",
            {shuffled: "The model would recognise a test patient from their other recordings."},
        ),
        Scenario(
            grouped,
            f"You have {count} soil samples from each of {repeat_count} farms, "
            f"and have deleted the farm's name from the features. The model will be sold to other farms.",
            "The farms will be new. Deleting the name does not help, because the measurements identify a farm.",
            {shuffled: "Samples from one farm resemble each other, with or without its name."},
        ),
        Scenario(
            forward,
            f"You have one shop's daily sales for {repeat_count} years. The model will predict its sales next month.",
            "The days will be later, so hold out the latest ones.",
            {
                shuffled: "The model would see the days on both sides of each test day, which it never can in use."
            },
        ),
        Scenario(
            shuffled,
            f"A museum has {count * 100} unrelated coins. "
            f"An expert has labelled a random tenth of them, and the model will label the rest.",
            "The labelled coins are a random sample of the very coins to be predicted, "
            "and a shuffled fold imitates that.",
        ),
    )
