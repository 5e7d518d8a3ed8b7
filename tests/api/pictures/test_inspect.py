"""The numbers that /v1/inspect reports."""

import numpy as np
import pytest

from oracle import Oracle, fields

REQUESTS = [
    dict(width=1, f="0.5"),
    dict(width=64, height=48, f="2*exp(-r^2/200)-0.1"),
    dict(width=701, height=600, f="cos(r/9)", center="middle", range="0.5,-0.5"),
    dict(width=65, height=40, f="sqrt(1.5-u^2)", center="fft", pitch="0.5,2"),
    dict(width=50, f="x/30+y/70", center="-3.25,60"),
    dict(width=21, f="1/r"),
    dict(width=21, f="sin(r)/r", range="auto"),
    dict(width=30, f="r^2/9", wrap="2*pi"),
    dict(width=25, f="exp(-r/3)", samples=3, normalize="sum"),
    dict(width=25, f="5*exp(-r/3)-t", frames=4, normalize="peak"),
    dict(width=25, f="u+t", frames=3),
    dict(width=3000, f="u", window="1490,100,40,30"),
    dict(width=31, table=[(0, 120), (4, 90), (20, 0.5)], interp="pchip"),
]


def inspect(daemon, request):
    reply = daemon.inspect(multipart=fields(request))
    reply.ok()
    return reply.json()


@pytest.mark.parametrize("parameters", REQUESTS, ids=lambda request: request.get("f", "table"))
def test_the_summary_is_that_of_the_pixels(daemon, parameters):
    report, oracle = inspect(daemon, parameters), Oracle(**parameters)
    values = oracle.values
    finite = values[np.isfinite(values)]
    low, high = sorted(oracle.range())
    clipped = 0 if "wrap" in parameters else ((values < low) | (values > high)).sum()

    assert report["center"] == list(oracle.centre)
    if "window" not in parameters:
        assert (report["width"], report["height"]) == oracle.size
    assert (report["nan"], report["clipped"]) == (np.isnan(values).sum(), clipped)
    expected = [finite.min(), finite.max(), finite.sum()]
    assert [report["min"], report["max"], report["sum"]] == pytest.approx(expected, rel=1e-11)


@pytest.mark.parametrize("parameters", REQUESTS[1:], ids=lambda request: request.get("f", "table"))
@np.errstate(all="ignore")
def test_the_profile_runs_right_from_the_centre_as_far_as_corner(daemon, parameters):
    profile, oracle = inspect(daemon, parameters)["profile"], Oracle(**parameters)
    radii = np.array(profile["r"])
    assert 2 <= len(radii) <= 1024
    reach = oracle.constants["corner"] * oracle.pitch[0]
    np.testing.assert_allclose(radii, np.linspace(0, reach, len(radii)), rtol=1e-12)

    plain = Oracle(**{name: value for name, value in parameters.items() if name != "normalize"})
    scale = oracle.values.flat[0] / plain.values.flat[0] if "normalize" in parameters else 1
    expected = plain.frame(radii / oracle.pitch[0], 0.0, 0.0) * scale
    assert [value is None for value in profile["value"]] == (~np.isfinite(expected)).tolist()
    values = np.array(profile["value"], dtype=float)
    finite = np.isfinite(expected)
    np.testing.assert_allclose(values[finite], expected[finite], rtol=1e-9, atol=1e-12)


def test_a_profile_takes_no_more_samples_than_a_tiny_image_does(daemon):
    profile = inspect(daemon, dict(width=2, samples=32, f="x"))["profile"]
    np.testing.assert_allclose(profile["r"], np.linspace(0, np.sqrt(2), 4), atol=1e-12)
    np.testing.assert_allclose(profile["value"], profile["r"], atol=1e-12)


def test_with_no_finite_pixel_the_extremes_are_null(daemon):
    report = inspect(daemon, dict(width=4, f="0/0"))
    assert [report[key] for key in ("min", "max", "sum", "nan", "clipped")] == [
        None,
        None,
        0,
        16,
        0,
    ]


def test_a_sum_that_overflows_is_null(daemon):
    report = inspect(daemon, dict(width=4, f="1e308"))
    assert (report["max"], report["sum"]) == (1e308, None)


@pytest.mark.parametrize(
    "parameters, estimated",
    [
        (dict(f="sin(r)/r"), True),
        (dict(f="x/r^2", center="fft"), True),
        (dict(f="rgb(1,1,sin(r)/r)"), True),
        (dict(f="sin(r)/r", samples=3), True),
        (dict(f="sin(r)/r", center="1.25,1.75", samples=2), True),
        (dict(f="sin(r)/r", window="2,2,1,1"), True),
        (dict(f="r==0 ? 1 : sin(r)/r"), False),
        (dict(f="1/r"), False),
        (dict(f="sin(r)/r", samples=2), False),
        (dict(f="sin(r)/r", center="middle"), False),
        (dict(f="sin(r)/r", center="-1,2"), False),
        (dict(f="sin(r)/r", window="0,0,2,2"), False),
        (dict(f="frame ? sin(r)/r : 1", frames=2), False),
    ],
)
def test_it_tells_whether_the_centre_needed_a_second_try(cpu_daemon, parameters, estimated):
    report = cpu_daemon.inspect(json=dict(width=4, **parameters)).json()
    assert (report["center_estimated"], report["source"]) == (estimated, None)
