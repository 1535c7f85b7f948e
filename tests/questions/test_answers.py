"""Responses as people type them."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlhelpers.questions import Choice, Integers, Number
from mlhelpers.questions.answers import UnclearResponseError, parse_number


@pytest.mark.parametrize(
    "response",
    ["0.75", ".75", "0,75", " 0.750 ", "75%", "75 %", "75,0%", "75 per cent", "3/4", "3 / 4", "¾",
     "3 out of 4", "7.5e-1",
     "= "
     "0.75", "H = 0.75 bits", "≈0.75", "0.75.",
     "+0.75", "\uff10\uff0e\uff17\uff15", "\u0660\u066b\u0667\u0665", "0·75"],
)  # fmt: skip
def test_number_accepts_each_spelling(response):
    assert Number(0.75, 2).accepts(response)
    assert not Number(0.57, 2).accepts(response)


@pytest.mark.parametrize(
    ("response", "value"),
    [("1,600", 1600), ("1.600", 1600), ("1 600", 1600), ("1,600", 1.6), ("1'600 examples", 1600),
     ("−1½", -1.5), ("1 1/2", 1.5), ("\u2013 2", -2), ("4 leaves", 4)],
)  # fmt: skip
def test_number_accepts_grouped_digits_and_signs(response, value):
    assert Number(value, 2).accepts(response)


@pytest.mark.parametrize(
    "response",
    ["", "no idea", "1/0", "0.7 or 0.8", "1 2", "sqrt(2)", "2²", "1-0.25", "nan", "inf", "75", "9" * 500],
)
def test_number_asks_again_for_what_it_cannot_read(response):
    with pytest.raises(UnclearResponseError):
        Number(0.75, 2).accepts(response)


@given(st.fractions(-50, 50, max_denominator=99), st.sampled_from(".,"))
def test_parse_number_agrees_with_fraction(value, separator):
    decimal = f"{float(value):.4f}"
    assert parse_number(str(value))[0] == pytest.approx(float(value))
    assert parse_number(decimal.replace(".", separator)) == [float(Fraction(decimal))]
    assert parse_number(f"{float(value):.2%}".replace(".", separator)) == [
        pytest.approx(float(value), abs=1e-4)
    ]


@given(st.text(max_size=12) | st.text("0123456789 .,/%-e()", max_size=12))
def test_any_response_gets_a_verdict_or_a_request(response):
    for answer in Number(1 / 3, 2), Integers([1, 2]), Choice("x", ["x", "y"]):
        try:
            assert answer.accepts(response) in (True, False)
        except UnclearResponseError as error:
            assert str(error).startswith(("Type", "If that is"))


@given(st.floats(-20, 20), st.integers(1, 3), st.sampled_from([None, 0.01, 0.02]))
def test_printed_range_is_exactly_what_is_accepted(value, decimals, tolerance):
    answer, unit = Number(value, decimals, tolerance), 10.0**-decimals
    low, _, high = (answer.accepted_range or f"{answer.text} to {answer.text}").split()
    assert answer.accepts(low) and answer.accepts(high)
    assert not answer.accepts(f"{parse_number(low)[0] - unit:.5f}")
    assert not answer.accepts(f"{parse_number(high)[0] + unit:.5f}")


@pytest.mark.parametrize(
    "response", ["1, 3, 0", "[1 3 0]", "array([1, 3, 0])", "1;3;0", "1,3,0.", "1, 3 and 0", "(1,3,0,)"]
)
def test_integers_accept_each_spelling(response):
    assert Integers([1, 3, 0]).accepts(response)
    assert not Integers([1, 0, 3]).accepts(response)


@pytest.mark.parametrize(
    ("answer", "response"),
    [
        (Integers([1, 3, 0]), "130"),
        (Integers([1, 3]), "1.3"),
        (Choice("x", ["x", "y"]), "c"),
        (Choice("x", ["x", "y"]), "a or b"),
    ],
)
def test_unclear_sequence_or_choice_is_asked_for_again(answer, response):
    with pytest.raises(UnclearResponseError):
        answer.accepts(response)
