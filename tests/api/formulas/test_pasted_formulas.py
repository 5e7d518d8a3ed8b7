"""A formula from another program works as it is, or is refused with the remedy for that habit."""

from urllib.parse import quote_plus

import pytest
from asking import array_of, formula_problem, values
from numpy.testing import assert_array_equal

# As pasted, and as this language has it.
WORKING = {
    "1./(1+(r./2).^4)": "1/(1+(r/2)^4)",
    "x.*y.^2./3.*2.^-r": "x*y^2/3*2^-r",
    "x .* .5": "x*0.5",
    "(x~=1) + ~y": "(x!=1) + !y",
    "min(r, Inf) + (NaN~=NaN)": "r+1",
    "COS(PI()*r/4)": "cos(pi*r/4)",
    "-Pi ( )^2+r": "-pi^2+r",
    "IF(r<2, SQRT(r), RADIANS(90))": "if(r<2, sqrt(r), pi/2)",
    "1.0f-r/4.0f": "1-r/4",
    "-1.f*.5F+1e-1f^2+(r)": "-1*0.5+0.1^2+r",
    "float q = r/2.0; return q*q;": "(r/2)^2",
    "const highp float q = 2.0; double s = x; let k = y; half v = 3; q*s+k+v": "2*x+y+3",
    "return (r)": "r",
    "return -r": "-r",
    "s=8\nexp(-r^2/s)": "exp(-r^2/8)",
    "s = 8\r\n\r\nfloat a = x\r\n(a+s)*2\r\n": "(x+8)*2",
    "a = 1 +\n x\n - y\n * 2\na": "1+x-y*2",
    "saturate(lerp(0.2f, 1.5f, length(x, y)/3.0f))": "clamp(mix(0.2,1.5,hypot(x,y)/3),0,1)",
}


@pytest.mark.parametrize("pasted", WORKING, ids=ascii)
def test_a_pasted_formula_and_its_echo_mean_what_they_did_at_home(cpu_daemon, pasted):
    expected = values(cpu_daemon, WORKING[pasted])
    assert_array_equal(values(cpu_daemon, pasted), expected)
    echo = cpu_daemon.inspect(json={"width": 5, "f": pasted}).json()["formula"]
    assert_array_equal(values(cpu_daemon, echo), expected, echo)


@pytest.mark.parametrize(
    "pasted, meant",
    [("const float q = r; return q", "r"), ("float=2; float+r", "2+r"), ("1.0f+r", "1+r")]
    + [("half+r", "2.5+r"), ("return=2; return+1", "3")],
)
def test_a_plus_in_a_url_is_a_space_after_a_keyword(cpu_daemon, pasted, meant):
    sent = quote_plus(pasted, safe="+;=")
    reply = cpu_daemon.render(f"width=5&format=npy&depth=64&f={sent}")
    assert_array_equal(array_of(reply), values(cpu_daemon, meant))


# The formula, the column, and what the detail must offer.
REFUSED = [
    ("@(r) exp(-r.^2)", 1, "@(r)"),
    ("exp(1i*theta)", 6, "complex"),
    ("Z = exp(-r.^2);", 16, "just a name"),
    ("r/2 % halved", 5, "comments"),
    ("r + ...\n1", 5, "..."),
    ("besselj(0,r)", 1, "jn(n,v)"),
    ("cosd(r)", 1, "cos(radians(v))"),
    ("r+eps", 3, "2^-52"),
    ("=EXP(-r^2)", 1, "Leave out a spreadsheet's =", "-(r^2)"),
    ("MAX(0;1-r)", 6, "commas"),
    ("IF(r<0,5;1;(0))", 9, "commas", "point"),
    ("COS(0,5*r)", 1, "point in any decimals"),
    ("IF(AND(r>1,r<2),1,0)", 4, "a and b"),
    ("and(r>1,r<2)", 1, "between two conditions"),
    ("EXP(-A2)", 6, "cell"),
    ("r/$B$1", 3, "cell"),
    ("POWER(r,2)", 1, "pow(a,b)"),
    ("r*50%", 5, "0.5"),
    ("r^2/(2f)", 7, "product", "suffix"),
    ("f=9; r^2/(2.0f)", 14, "product", "suffix"),
    ("int n = 2.5; r^n", 1, 'Leave out "int"'),
    ("const vec2 p = 1; p", 7, 'Leave out "vec2"'),
    ("float a = 1.0, b = 2.0; a", 14, "with a ;"),
    ("a = r; a *= 2; a", 10, "a = a * 2"),
    ("length(vec2(x,y))", 8, "length(x,y)"),
    ("vec3(r,r,r)", 1, "rgb(a,b,c)"),
    ("sin(iTime)", 5, "Write t"),
    ("uv.x", 3, "x for p.x"),
    ("r // it's the radius", 4, "comments", "floor(a/b)"),
    ("/* a glow */ r", 2, "comments"),
    ("r # radius", 3, "comments"),
    ("if (r<1) { 1 }", 10, "c ? a : b"),
    ("1 if r<1 else 0", 3, "c ? a : b"),
    ("r mod 2", 3, "mod(a,b)"),
    ("r\nx", 3, "Only a definition ends with its line"),
    ("\\frac{1}{r}", 1, "LaTeX"),
    ("jv(0,r)", 1, "jn(n,v)"),
    ("airy(r/9)", 1, "jinc(v)^2"),
    ("if(lt(r,2),1,0)", 4, "a < b"),
    ("atan(x,y,r)", 1, "1 or 2 arguments", "atan(v) or atan(y,x)"),
]


@pytest.mark.parametrize("refused", REFUSED, ids=lambda refused: ascii(refused[0]))
def test_what_cannot_work_gets_the_remedy_for_its_cause(cpu_daemon, refused):
    formula, column, *advice = refused
    problem = formula_problem(cpu_daemon, formula)
    assert problem["column"] == column
    assert [words for words in advice if words not in problem["detail"]] == [], problem
    assert "2*r" not in problem["detail"]


@pytest.mark.parametrize(
    "typed, offered",
    [("cso", "cos"), ("expf", "exp"), ("fabs", "abs"), ("frac", "fract"), ("zernicke", "zernike")]
    + [("smooth", "smoothstep"), ("lagerre", "laguerre"), ("ceiling", "ceil")],
)
def test_a_near_function_is_offered(cpu_daemon, typed, offered):
    assert f"The nearest is {offered}(" in formula_problem(cpu_daemon, f"{typed}(r)")["detail"]


@pytest.mark.parametrize("formula", ["lm(r)", "fft(r)", "noise(r)", "g(r)", "r/k", "r/pj", "ww1"])
def test_no_name_is_offered_when_none_is_near(cpu_daemon, formula):
    detail = formula_problem(cpu_daemon, formula)["detail"]
    assert "nearest" not in detail and "if you meant" not in detail
