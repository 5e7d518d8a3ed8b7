"""Short ways to ask for a formula's values, or for a refusal."""

import io

import numpy as np
from PIL import Image

FLOATS = {"format": "npy", "depth": 64}


def array_of(reply):
    return np.load(io.BytesIO(reply.ok()))


def png_of(levels):
    file = io.BytesIO()
    Image.fromarray(np.array(levels, np.uint8)).save(file, "png")
    return file.getvalue()


def values(daemon, formula, width=5, **parameters):
    """The formula's value at each pixel. JSON, since no character means anything else there."""
    return array_of(daemon.render(json={"width": width, "f": formula, **FLOATS, **parameters}))


def value(daemon, formula, **parameters):
    """The formula's value where x is 3, y is -4 and r is 5."""
    return values(daemon, formula, 1, center=[-3, 4], **parameters).item()


def formula_problem(daemon, formula, status=400, code="bad_formula"):
    problem = daemon.render(multipart={"width": 4, "f": formula}).problem(status, code)
    assert problem["parameter"] == "f"
    return problem


def parameter_problem(reply, parameter, *words):
    """The reply must be a bad_parameter whose detail has the parameter and all of `words`."""
    problem = reply.problem(400, "bad_parameter")
    assert problem["parameter"] == parameter
    assert [word for word in (parameter, *words) if word not in problem["detail"]] == [], problem
    return problem
