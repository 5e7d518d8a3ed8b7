"""The judge of the other tests must itself be right, and must be able to say no."""

import numpy as np
import pytest

from oracle import Oracle


def test_one_wrong_level_fails():
    oracle = Oracle(width=3, height=1, f="exp(-r^2/2)")
    oracle.judge(np.uint8([[155, 255, 155]]))
    with pytest.raises(AssertionError, match="1 of 3"):
        oracle.judge(np.uint8([[155, 255, 154]]))


@pytest.mark.parametrize(
    "f, allowed",
    [("0.5", [128]), ("0.5*exp(0)", [127, 128]), ("0.5*exp(0)+1e-8", [128]), ("0/0", [0])],
)
def test_only_an_inexact_formula_on_a_rounding_step_has_two_answers(f, allowed):
    for level in (0, 126, 127, 128, 129):
        try:
            Oracle(width=1, f=f).judge(np.uint8([[level]]))
        except AssertionError:
            assert level not in allowed
        else:
            assert level in allowed


@pytest.mark.parametrize(
    "f, pixel",
    [("exp(0)", np.nan), ("log(-1)", 0), ("exp(999)", 1e308), ("exp(0)", np.inf), ("exp(0)", 3)],
)
def test_no_tolerance_lets_a_nan_or_an_infinity_pass(f, pixel):
    with pytest.raises(AssertionError):
        Oracle(width=1, f=f, format="npy", depth=64).judge(np.float64([[pixel]]), tolerance=1)


def test_an_exact_formula_may_not_miss_by_one_bit():
    with pytest.raises(AssertionError):
        Oracle(width=1, f="1/3", format="npy", depth=64).judge(np.nextafter([[1 / 3]], 1))
