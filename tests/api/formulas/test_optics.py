"""zernike, laguerre and disc, against exact arithmetic, scipy and numerical integration."""

from fractions import Fraction
from math import comb, pi, sqrt

import numpy as np
import pytest
from asking import formula_problem, value, values
from numpy.testing import assert_allclose, assert_array_equal
from oracle import check
from scipy import integrate, special

DOUBLES = dict(format="npy", depth=64)


def exact_radial(n, m, rho):
    terms = (
        (-1) ** k * comb(n - k, k) * comb(n - 2 * k, (n - m) // 2 - k) * rho ** (n - 2 * k)
        for k in range((n - m) // 2 + 1)
    )
    return float(sum(terms))


@pytest.mark.parametrize("n", [0, 1, 2, 3, 4, 5, 8, 13, 26, 39, 40])
def test_a_zernike_term_is_right_to_1e_10_inside_the_unit_circle(daemon, n):
    steps = range(33)
    angles = 0.3 + 1.7 * np.arange(3)[:, None]
    for m in range(-n, n + 1, 2):
        radial = [exact_radial(n, abs(m), 1 - Fraction(k, 32) ** 2) for k in steps]
        expected = radial * (np.sin(-m * angles) if m < 0 else np.cos(m * angles))
        f = f"zernike({n}, {m}, 1-(x/32)^2, 0.3+1.7*y)"
        assert_allclose(values(daemon, f, 33, height=3, center=[0, 0]), expected, 0, 1e-10, f)


def test_a_zernike_term_goes_on_beyond_the_unit_circle_and_folds_alike(daemon):
    assert value(daemon, "zernike(4,0,r,theta)") == 6 * 5**4 - 6 * 5**2 + 1
    assert value(daemon, "zernike(3,1,-x,0)") == value(daemon, "zernike(3,1,-3,0)") == -75
    check(daemon, 1e-12, width=31, height=20, f="zernike(3,-1,u,theta)", **DOUBLES)


def test_a_large_mask_of_zernike_terms_is_right(daemon):
    terms = [(1, -1), (2, 0), (2, 2), (3, -3), (5, 1), (8, 0), (9, -5)]
    f = "p=r/corner;" + "+".join(f"zernike({n},{m},p,theta)/{n}" for n, m in terms)
    check(daemon, 1e-12, width=520, height=260, f=f, **DOUBLES)


def test_only_the_length_limits_the_zernike_terms(daemon):
    cosines = [(n, m) for n in range(40, 0, -1) for m in range(n, 0, -2)][:100]
    terms = cosines + [(n, -m) for n, m in cosines]
    f = "p=r/9;a=theta;" + "+".join(f"zernike({n},{m},p,a)" for n, m in terms)
    assert len(f) > 3800
    check(daemon, 1e-9, width=13, f=f, **DOUBLES)


@pytest.mark.parametrize("p", [0, 1, 2, 3, 10, 33, 64])
def test_laguerre_is_that_of_scipy(daemon, p):
    v, a = np.arange(-8, 392) * 0.25, np.arange(12)[:, None] * 1.5 - 0.75
    found = values(daemon, f"laguerre({p}, 1.5*y-0.75, x/4)", 400, height=12, center=[8, 0])
    expected = special.eval_genlaguerre(p, a, v)
    # Near a root, only the size of the polynomial beside it can be the measure.
    size = np.abs(expected) + np.abs(special.eval_genlaguerre(p, a, v + 0.1))
    assert (np.abs(found - expected) <= 1e-11 * size).all()
    assert value(daemon, f"laguerre({p}, 0.75, 2)") == found[1, 16]


def test_laguerre_is_nan_where_that_of_scipy_is(daemon):
    for f in "laguerre(2,-1,r)", "laguerre(0,y,r)", "laguerre(0,1,sqrt(y))":
        assert np.isnan(value(daemon, f))


def integrated_share(radius, x, y, width, height):
    def covered(at):
        reach = sqrt(max(radius * radius - at * at, 0))
        return max(min(y + height / 2, reach) - max(y - height / 2, -reach), 0)

    sides = (y - height / 2, y + height / 2, 0)
    kinks = [
        s * sqrt(radius**2 - side**2) for side in sides if abs(side) < radius for s in (1, -1)
    ]
    ends = x - width / 2, x + width / 2
    kinks = [kink for kink in kinks if ends[0] < kink < ends[1]]
    area, _ = integrate.quad(covered, *ends, points=kinks or None, epsabs=1e-11, epsrel=1e-11)
    return area / (width * height)


@pytest.mark.parametrize(
    "radius, center, pitch",
    [
        (1.6, [2.3, 1.8], [1, 1]),
        (2.5, [3, 3], [1, 1]),
        (2, [2.5, 3.5], [1, 1]),
        (0.2, [3.1, 2.9], [1, 1]),
        (0.6, [3, 3.4], [1, 1]),
        (1.9, [3.2, 2.6], [0.6, 2.5]),
        (1e5, [-99997.3, 1.2], [1, 1]),
        (1e6, [-599997.1, 800002.4], [1, 1]),
    ],
)
@pytest.mark.filterwarnings("ignore::scipy.integrate.IntegrationWarning")
def test_a_disc_is_the_integral_over_each_pixel(daemon, radius, center, pitch):
    xs, ys = ((np.arange(7) - center[i]) * pitch[i] for i in range(2))
    expected = [[integrated_share(radius, x, y, *pitch) for x in xs] for y in ys]
    assert any(0 < share < 1 for row in expected for share in row)
    for samples in 1, 2, 3:
        found = values(daemon, f"disc({radius})", 7, center=center, pitch=pitch, samples=samples)
        assert_allclose(found, expected, 0, 1e-8)


@pytest.mark.parametrize("center", [[60, 60], [59.5, 60.5], [58.37, 61.11]])
@pytest.mark.parametrize("pitch", [[1, 1], [1e-200, 1e-200], [3, 7]])
def test_a_disc_adds_up_to_its_area_and_its_tiles_join(daemon, center, pitch):
    for pixels in 0.01, 0.5, sqrt(0.5), 5, 53.3:
        request = dict(
            formula=f"disk({pixels * pitch[0]!r})", width=121, center=center, pitch=pitch
        )
        weights = values(daemon, **request)
        assert weights.sum() == pytest.approx(pi * pixels**2 * pitch[0] / pitch[1], 1e-10)
    assert_array_equal(values(daemon, window="70,3,50,40", **request), weights[3:43, 70:120])


@pytest.mark.parametrize("samples", [1, 3])
def test_discs_round_points_are_those_round_each_as_a_centre(daemon, samples):
    rows = [[8.3, 7.6, 4.2], [23, 9.5, 6], [15.25, 24.75, 0.3]]
    request = dict(width=33, samples=samples, pitch=[1, 1.5])
    alone = sum(values(daemon, f"disc({R})", center=[x, y], **request) for x, y, R in rows)
    assert alone.sum() == pytest.approx(sum(pi * R**2 / 1.5 for _, _, R in rows), 1e-10)
    request |= dict(formula="disc(point.3)", points=rows, xy="1,2")
    for options in {}, {"combine": "max"}, {"combine": "sum", "reach": 6 + sqrt(1 + 1.5**2) / 2}:
        assert_allclose(values(daemon, **request, **options), alone, 0, 1e-8)


def test_a_disc_goes_round_a_periodic_canvas_and_no_points_have_none(daemon):
    weights = values(daemon, "disc(3.3)", 12, points=[[0.4, 11.2]], periodic="both")
    assert weights.sum() == pytest.approx(pi * 3.3**2, 1e-10)
    assert_array_equal(values(daemon, "disc(3.3)", points=[]), np.zeros((5, 5)))


def test_a_disc_takes_any_radius(daemon):
    for radius, share in {"0": 0, "-9": 0, "inf": 1, "1e300": 1, "nan": np.nan, "2*r+1": 1}.items():
        assert_array_equal(values(daemon, f"disc({radius})"), np.full((5, 5), share), radius)


@pytest.mark.parametrize(
    "formula, column, advice",
    [
        ("zernike(3,2,u,theta)", 11, "from -3 to 3 in steps of 2"),
        ("zernike(2,-4,u,theta)", 11, "n - |m| even and not negative"),
        ("zernike(2,x,u,theta)", 11, "constant"),
        ("zernike(41,1,u,theta)", 9, "0 to 40"),
        ("zernike(2.5,0,u,theta)", 9, "whole"),
        ("zernike(4,u,theta)", 1, "zernike(n,m,rho,angle)"),
        ("laguerre(65,0,r)", 10, "0 to 64"),
        ("laguerre(r,0,r)", 10, "constant"),
        ("2*rgb(u,u,u)", 3, "whole last expression"),
        ("rgb(u,u,u)/2", 1, "whole last expression"),
        ("c=rgba(u,u,u,1); c", 3, "whole last expression"),
        ("rgb(rgb(u,u,u),u,u)", 5, "whole last expression"),
        ("r<1 ? rgb(1,0,0) : rgb(0,0,1)", 7, "Do the arithmetic inside"),
        ("mix(rgb(1,0,0),rgb(0,0,1),u)", 5, "whole last expression"),
        ("rgb(u,u,u,1)", 1, "rgb(a,b,c)"),
        ("rgba(u,u,u)", 1, "rgba(a,b,c,alpha)"),
    ],
)
def test_a_bad_call_names_its_cause(cpu_daemon, formula, column, advice):
    problem = formula_problem(cpu_daemon, formula)
    assert problem["column"] == column and advice in problem["detail"], problem


def test_a_disc_is_no_constant(cpu_daemon):
    problem = cpu_daemon.render("width=4&f=r&wrap=disc(2)").problem(400, "bad_formula")
    assert "constant" in problem["detail"]
