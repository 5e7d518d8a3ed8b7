"""Radial-Range tells what range=auto found."""

import numpy as np
import pytest

X = np.arange(9.0) - 4


def range_of(reply):
    reply.ok()
    return [float(number) for number in reply.headers["Radial-Range"].split(",")]


@pytest.mark.parametrize(
    "query, values",
    [
        ("f=x/7+0.1", X / 7 + 0.1),
        ("f=x/3*1e300&format=jpeg", X / 3 * 1e300),
        ("f=(x-9)/3*1e-300&colors=viridis", (X - 9) / 3 * 1e-300),
        ("f=1/(x-1)", 1 / (X[X != 1] - 1)),
        ("f=x-1&normalize=peak", (X - 1) / 5),
        ("f=x*(1+t)&frames=3", X * (1 + 2 / 3)),
        ("f=0.3", np.array([0.3])),
    ],
)
def test_the_header_gives_back_the_least_and_greatest_finite_double(daemon, query, values):
    reply = daemon.render(f"width=9&height=1&range=auto&{query}")
    assert range_of(reply) == [values.min(), values.max()]


def test_the_header_as_a_range_draws_the_same_file(daemon):
    query = "width=40&depth=16&f=1e22*sin(r/3)"
    found = daemon.render(f"{query}&range=auto")
    given = daemon.render(f"{query}&range={found.headers['Radial-Range']}")
    assert given.ok() == found.ok() and "Radial-Range" not in given.headers


def test_an_image_with_no_finite_value_has_a_range_of_nan(daemon):
    assert daemon.render("width=4&f=sqrt(-1-r)&range=auto").headers["Radial-Range"] == "nan,nan"
