"""Every function and operator, in doubles, against numpy and scipy."""

import numpy as np
import pytest

from oracle import FUNCTIONS, Formula, Oracle, check, draw

DOUBLES = dict(format="npy", depth=64)
BESSEL_TOLERANCE = 5e-12
SPECIAL = "0 -0 1 -1 0.5 -0.5 1.5 2.5 -2.5 2 -3 1e-300 -1e-300 1e300 -1e300 1/0 -1/0 0/0".split()
SPECIAL += ["0.49999999999999994", "4503599627370497", "5e-324", "709.5", "-745"]

ONE_ARGUMENT = (
    "abs sign sqrt cbrt exp log ln log2 log10 sin cos tan asin acos atan sinh cosh tanh floor ceil "
    "round trunc fract erf srgb saturate square sech radians degrees"
).split()
TWO_ARGUMENTS = [f"{name}(a,b)" for name in "pow hypot atan2 mod min max step atan length".split()]
TWO_ARGUMENTS += [f"a {op} b" for op in "+ - * / ^ < <= > >= == != and or".split()]
THREE_ARGUMENTS = [f"{name}(a,b,c)" for name in "clamp clip if min max".split()]
THREE_ARGUMENTS += ["a<b<=c", "a>=b>c"]


def one_of(values, index):
    """A formula that picks among the values at run time, where the compiler cannot fold it."""
    return (
        "".join(f"if({index}=={i},{value}," for i, value in enumerate(values))
        + "0"
        + ")" * len(values)
    )


def special_grid(f):
    """Each pair of special values as a and b, and in each frame another as c."""
    names = f"a={one_of(SPECIAL, 'x-1')}; b={one_of(SPECIAL, 'y')}; "
    request = dict(width=len(SPECIAL), center="-1,0", **DOUBLES)
    if "c" in f:
        names += f"c={one_of(['0', '-1', '0.25', '2', '1/0', '0/0'], 'round(6*t)')}; "
        request["frames"] = 6
    return dict(request, f=names + f)


def check_special_values(daemon, f, tolerance=1e-320):
    """`f` reads a, at each special value."""
    names = f"a={one_of(SPECIAL, 'x-1')}; "
    check(daemon, tolerance, width=len(SPECIAL), height=1, center="-1,0", f=names + f, **DOUBLES)


def test_no_function_is_left_out():
    tested = {*ONE_ARGUMENT, *(call.split("(")[0] for call in TWO_ARGUMENTS + THREE_ARGUMENTS)}
    alone = {"erfc", "gamma", "sinc", "j0", "j1", "jn", "jinc", "mix", "smoothstep", "if_"}
    alone |= {"lerp", "zernike", "laguerre"}
    assert set(FUNCTIONS) - tested == alone


@pytest.mark.parametrize("name", ONE_ARGUMENT)
def test_a_function_of_one_argument_agrees_to_its_last_bits(daemon, name):
    for pitch in (1e-9, 1 / 499, 0.125, 1.37, 12345.678):
        check(daemon, width=1001, height=1, pitch=pitch, f=f"{name}(x)", **DOUBLES)
    check_special_values(daemon, f"{name}(a)")


@pytest.mark.parametrize("f", TWO_ARGUMENTS + THREE_ARGUMENTS)
def test_an_operation_on_several_arguments_agrees_to_its_last_bits(daemon, f):
    for pitch in (0.25, "0.37,0.11", "1e9,0.633"):
        check(daemon, width=37, pitch=pitch, f=f"a=x; b=y; c=1+x*y; {f}", **DOUBLES)
    request = special_grid(f)
    check(daemon, 0 if Oracle(**request).exact else 1e-320, **request)


@pytest.mark.parametrize(
    "written, meaning",
    [("a && b", "a and b"), ("a || b", "a or b"), ("!a + b", "(a==0) + b"), ("a ** b", "a^b")]
    + [("a ? b : c", "if(a,b,c)"), ("a<0 ? b : a>1 ? c : 7", "if(a<0,b,if(a>1,c,7))")]
    + [("-a - +b", "(0-a) - b"), ("a || b && c", "a or (b and c)")],
)
def test_the_symbols_mean_what_their_words_do(daemon, written, meaning):
    Oracle(**special_grid(meaning)).judge(draw(daemon, **special_grid(written)), 1e-320)


@pytest.mark.parametrize("f", TWO_ARGUMENTS[:9] + [f"{name}(a)" for name in ONE_ARGUMENT])
def test_constant_arguments_give_the_same_results(daemon, f):
    pairs = [(0.3, 2.5), (-7.25, 0.633), (5, -3), (0, 0)]
    calls = [f.replace("(a", f"({a}").replace("b)", f"{b})") for a, b in pairs]
    check(daemon, width=4, height=1, center="-1,0", f=one_of(calls, "x-1"), **DOUBLES)


@pytest.mark.parametrize(
    "name", ["j0", "j1", "jinc"] + [f"jn{n}" for n in (0, 1, 2, 3, 10, 37, 64)]
)
def test_bessel_functions_are_good_to_5e_12(daemon, name):
    f = f"jn({name[2:]},x)" if name.startswith("jn") else f"{name}(x)"
    for pitch in (1e-12, 1e-4, 0.0173, 0.31, 77.7):
        check(daemon, BESSEL_TOLERANCE, width=2001, height=1, pitch=pitch, f=f, **DOUBLES)


@pytest.mark.parametrize("f, at_zero", [("j0(a)", 1), ("j1(a)", 0), ("jn(5,a)", 0), ("jinc(a)", 1)])
def test_bessel_functions_fade_to_zero_and_pass_nan_on(daemon, f, at_zero):
    names = f"a={one_of(['0', '1e-310', '1e300', '1/0', '-1/0', '0/0'], 'x-1')}; "
    pixels = draw(daemon, width=6, height=1, center="-1,0", f=names + f, **DOUBLES)
    expected = [at_zero, at_zero, 0, 0, 0, np.nan]
    np.testing.assert_allclose(pixels[0], expected, rtol=0, atol=BESSEL_TOLERANCE)


# scipy's own error passes a few bits for large arguments, and it differs from C at gamma's poles.
@pytest.mark.parametrize("name, reach", [("erfc", 26), ("gamma", 170)])
def test_erfc_and_gamma_keep_their_precision_far_out(daemon, name, reach):
    request = dict(width=999, height=1, center="499.37,0", pitch=reach / 500, f=f"{name}(x)")
    expected = Oracle(**request).values[0]
    np.testing.assert_allclose(draw(daemon, **request, **DOUBLES), expected, 3e-13, equal_nan=False)


def test_gamma_and_erfc_have_their_limits(daemon):
    names = f"a={one_of(['0', '5', '172', '1/0', '0/0'], 'x-1')}; "
    request = dict(width=5, height=1, center="-1,0", **DOUBLES)
    expected = [np.inf, 24, np.inf, np.inf, np.nan]
    np.testing.assert_allclose(draw(daemon, f=names + "gamma(a)", **request)[0], expected, 1e-14)
    check_special_values(daemon, "erfc(a)")


def test_sinc_has_pi_inside_and_is_one_at_zero(daemon):
    for pitch in (1e-200, 0.01, 0.5, 3.3):
        pixels = check(daemon, 1e-15, width=801, height=1, pitch=pitch, f="sinc(x)", **DOUBLES)
        assert pixels[0, 400] == 1


@pytest.mark.parametrize(
    "f", ["mix(x,y,x*y)", "lerp(x,y,x*y)", "smoothstep(-1,2,x+y)", "smoothstep(y+0.01,-1,x)"]
)
def test_mix_and_smoothstep_are_those_of_glsl(daemon, f):
    check(daemon, 1e-14, width=41, pitch=0.1, f=f, **DOUBLES)
    check_special_values(daemon, "smoothstep(2,-1,a)")


@pytest.mark.parametrize("exponent", [0, 1, 2, 3, 7, 16, 63, 64, 65, -1, -2, -64, 0.5, -2.5])
def test_a_constant_power_takes_any_base(daemon, exponent):
    check(daemon, width=201, height=1, pitch=0.037, f=f"x^{exponent}", **DOUBLES)
    check_special_values(daemon, f"(a+0)^{exponent}" if exponent != 0.5 else "abs(a)^0.5")


@pytest.mark.parametrize("f", ["x*y+0.1", "x*x-y*y", "0.1-x*y", "x/3", "x/3/7*0.1", "(x+0.1)+0.2"])
def test_no_step_is_fused_or_rearranged(daemon, f):
    assert Oracle(width=1, f=f).exact
    check(daemon, width=99, pitch="0.1,0.7", f=f, **DOUBLES)


@pytest.mark.parametrize("radius", ["r", "u", "r/0.3", "r*0.1", "r*1e308", "r/1e-320"])
def test_a_radius_that_meets_its_bound_compares_as_its_rounded_value(daemon, radius):
    request = dict(width=15, pitch=0.1, **DOUBLES)
    met = np.unique(draw(daemon, f=radius, **request))
    bounds = [-1, *met[np.isfinite(met)][::2]]
    bounds += [np.nextafter(bound, side) for bound in bounds for side in (0, np.inf)]
    for op in "<", "<=", ">", ">=":
        f = f"a={radius}; " + "+".join(f"(a{op}{float(bound)!r})" for bound in bounds)
        check(daemon, f=f, **request)


@pytest.mark.parametrize("f", ["r>0 ? 1/r : 5", "if(r<3, 1, sqrt(r-3))", "r<3 || log(r-3)"])
def test_the_branch_not_taken_spoils_nothing(daemon, f):
    assert np.isfinite(draw(daemon, width=15, f=f, **DOUBLES)).all()


@pytest.mark.parametrize("name", "r x y theta u t w h half corner pi tau e frames inf nan".split())
@pytest.mark.parametrize("center", ["middle", "fft", "3,4", "-2.5,40.25"])
def test_each_built_in_name_has_its_value(daemon, name, center):
    check(daemon, width=12, height=9, center=center, pitch="0.3,2", frames=3, f=name, **DOUBLES)


def test_the_oracle_reads_formulas_as_the_manual_does():
    assert Formula("w=2; -w^2 + 2^3^2 + (1<w<=2) + (w>1) + mod(-1,3)")() == -4 + 512 + 1 + 1 + 2


def test_table_reads_the_column_that_it_is_given(daemon):
    request = dict(width=5, height=1, center="0,0", table=b"0,1,10\n4,5,50\n", columns="1,2,3")
    pixels = draw(daemon, f="table(r)+table(r,2)+100*table(r,1)", **request, **DOUBLES)
    np.testing.assert_array_equal(pixels, [[111, 222, 333, 444, 555]])
    for k in "0", "3", "1.5", "x":
        reply = daemon.render(multipart=dict(request, f=f"table(r,{k})"))
        problem = reply.problem(400, "bad_formula")
        assert problem["column"] == 9 and "from 1 to 2" in problem["detail"]
