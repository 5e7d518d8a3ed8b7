"""A wrong formula is refused with its column and a way to mend it."""

import pytest
from asking import formula_problem, value

# The formula, the column, and what the detail must offer.
MISTAKES = [
    ("2r", 2, "2*r"),
    ("2 r", 3, "2*r"),
    ("2(r)", 2, "2*r"),
    ("r(2)", 2, "2*r"),
    ("(r)(r)", 4, "2*r"),
    ("2π", 2, "2*r"),
    ("2e", 2, "2*r"),
    ("0x10", 2, "operator"),
    ("1.2.3", 4, "operator"),
    ("gamma=2; gamma(1+r)", 15, "2*r"),
    ("r<1 ? 2r : 0", 8, "2*r"),
    ("2*πr", 3, "π*r"),
    ("xy", 1, "x*y"),
    ("r%2", 2, "mod(a,b)"),
    ("1-r/R", 5, "r for the distance", "half", "R=200;"),
    ("THETA", 1, "theta"),
    ("E^r", 1, "Write e"),
    ("sigma=2; r/simga", 12, "Write sigma"),
    ("r/radius", 3, "Write r"),
    ("r/wavelength", 3, "wavelength=200;"),
    ("a=a+1; a", 3, '"a" is not defined'),
    ("a=b; b=1; a", 3, '"b" is not defined'),
    ("sqr(r)", 1, "sqrt(v)"),
    ("arctan2(y,x)", 1, "atan2(y,x)"),
    ("np.exp(r)", 3, "exp(v)"),
    ("sin r", 1, "sin(v)"),
    ("sin²(r)", 1, "sin(v)"),
    ("sin()", 1, "1 argument,", "sin(v)"),
    ("1+log(r,2)", 3, "not 2", "log(v)"),
    ("clamp(r,0,1,2,3)", 1, "not 5", "clamp(v,lo,hi)"),
    ("min(r)", 1, "2 or more"),
    ("max(r,)", 7, "missing"),
    ("jn(r,r)", 4, "constant whole"),
    ("jn(1.5,r)", 4, "0 to 64"),
    ("jn(65,r)", 4, "0 to 64"),
    ("jn(-1,r)", 4, "0 to 64"),
    ("1-d/8", 3, "none was sent", "Write r", "d=200;"),
    ("index", 1, "parameter points"),
    ("r/second", 3, "parameter points"),
    ("2*point.flux", 3, '"point.flux"', "parameter points"),
    ("point.x=1; r", 1, "cannot be defined"),
    ("table(r)", 1, "parameter table"),
    ("x=x/2; exp(-r^2)", 1, "pitch"),
    ("a=1; y=2*y; x+r", 6, "pitch"),
    ("1<r==2", 4, "chain"),
    ("1!=r<2", 5, "chain"),
    ("1<r<2==1", 6, "chain"),
    ("exp(-(r/2)^2", 4, "never closed"),
    ("a=(r; a", 3, "never closed"),
    ("r)", 2, "closes no bracket"),
    ("()", 2, "missing"),
    ("r*", 3, 'after "*"'),
    ("*r", 1, 'before "*"'),
    ("r//2", 3, 'before "/"'),
    ("r<1 ? 2", 5, "c ? a : b"),
    ("r : 2", 3, "c ? a : b"),
    ("r=<5", 3, "<="),
    ("r<>5", 3, "!="),
    ("r===5", 4, "=="),
    ("f(r) = 1-r", 1, "cannot define a function"),
    ("abs(x)=1", 7, "=="),
    ("r=5", 4, "=="),
    ("(r=5)", 3, "=="),
    ("a=1;", 5, "expression is missing"),
    ("a=1 b=2; a", 5, "; is missing"),
    ("r; u", 2, "Only definitions"),
    ("r;;", 2, "Only definitions"),
    ("0,5*r", 2, "0.5"),
    ("r!", 2, "gamma"),
    ("r²³", 3, "r^23"),
    ("r<1 AND r>0", 5, "lower case"),
    ("r<1 & r>0", 5, "and"),
    ("|r|", 1, "abs(v)"),
    ("exp[r]", 4, "round brackets"),
    ("'r'", 1, "quotes"),
    ("r÷2", 2, "/"),
    ("√r", 1, "sqrt(v)"),
    ("r⁴", 2, "r^4"),
    ("1e999", 1, "too large"),
    ("λ=2; λ×π−θ²+$", 13, "$"),
    ("  \u00a0r+$", 6, "$"),
    ("é", 1, "U+00E9"),
    ("r\u200b", 2, "U+200B"),
    ("r+🙂", 3, "U+1F642"),
    (b"r\0+1", 2, "U+0000", "control"),
    (b"r\x1b", 2, "control"),
    (b"r\x7f", 2, "control"),
    (b"r\xc2\x85", 2, "control"),
    (b"r\xb2", 2, "UTF-8"),
    (b"r+\xcf", 3, "UTF-8"),
    (b"r\xc0\xab1", 2, "UTF-8"),
    (b"r\xe0\x82\xa0+1", 2, "UTF-8"),
    (b"\xed\xa0\x80", 1, "U+D800"),
]


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: ascii(mistake[0]))
def test_a_mistake_gets_its_column_and_its_remedy(cpu_daemon, mistake):
    formula, column, *advice = mistake
    problem = formula_problem(cpu_daemon, formula)
    assert problem["column"] == column
    assert problem["detail"].startswith(f"f, column {column}: ")
    assert [words for words in advice if words not in problem["detail"]] == [], problem


@pytest.mark.parametrize(
    "source, formula, advice",
    [
        ("points", "flux*r", "point.flux"),
        ("points", "r<radius", "point.radius"),
        ("points", "points.flux", "point.NAME"),
        ("shape", "inside", "d<0"),
        ("shape", "disc(3)", "saturate(R+0.5-d)"),
    ],
)
def test_a_mistake_with_a_source_gets_its_remedy(cpu_daemon, source, formula, advice):
    upload = {"points": "x,y,flux,radius\n1,2,3,4\n", "shape": "M1 1H3V3Z"}[source]
    reply = cpu_daemon.render(json={"width": 4, source: upload, "f": formula})
    assert advice in reply.problem(400, "bad_formula")["detail"]


def test_a_long_name_does_not_crowd_out_the_advice(cpu_daemon):
    assert formula_problem(cpu_daemon, "λ" * 2000)["detail"].endswith("=200;")


def too_large(daemon, formula):
    return formula_problem(daemon, formula, 413, "too_large")["detail"]


def test_a_formula_may_have_4096_bytes(daemon):
    longest = "10" + "+x" * 2047
    assert value(daemon, f"  {longest}\n") == 10 + 3 * 2047
    assert "4096" in too_large(daemon, "1" + longest)
    assert "4096" in too_large(daemon, "10" + "−x" * 1024)


# Each wraps a formula in as many levels as it is asked for, and keeps the value 1.
NESTINGS = {
    "brackets": lambda n: "(" * n + "1" + ")" * n,
    "calls": lambda n: "abs(" * n + "1" + ")" * n,
    "signs": lambda n: "-" * n + "1",
    "nots": lambda n: "!" * n + "1",
    "powers": lambda n: "1^" * n + "1",
    "thens": lambda n: "r?" * n + "1" + ":0" * n,
    "elses": lambda n: "!r?0:" * n + "1",
    "mixed": lambda n: "(" * (n % 2) + "-(" * (n // 2) + "1" + ")" * (n - n // 2),
    "sums": lambda n: "0 or 1 and 0<0+1*(" * n + "1" + ")" * n,
}


@pytest.mark.parametrize("nesting", NESTINGS)
def test_a_formula_may_be_64_levels_deep(cpu_daemon, nesting):
    assert value(cpu_daemon, NESTINGS[nesting](64)) == 1
    for depth in 65, 200:
        assert "64 levels" in too_large(cpu_daemon, NESTINGS[nesting](depth))


def test_what_stands_side_by_side_is_one_level(daemon):
    assert value(daemon, "+".join(["(-x^2)"] * 500)) == -4500
    assert value(daemon, "max(" + "y," * 2000 + "x)") == 3
    assert value(daemon, "<".join(map(str, range(900)))) == 1
    assert value(daemon, "a=x;" + "a=(a+1);" * 500 + "a") == 503


def test_128_values_may_be_alive_at_once(daemon):
    def summed_twice(count):
        names = [f"a{i}" for i in range(1, count + 1)]
        return "".join(f"{name}=x+{name[1:]};" for name in names) + "0+" + "+".join(names * 2)

    assert value(daemon, summed_twice(128)) == 2 * sum(range(4, 132))
    assert "128 values" in too_large(daemon, summed_twice(129))


def test_a_formula_that_would_unfold_to_2_to_the_500_terms_stays_small(daemon):
    formula = "a=x;" + "a=a+a;" * 500 + "a"
    assert value(daemon, formula) == 3 * 2.0**500
    assert len(daemon.inspect(json={"width": 1, "f": formula}).json()["formula"]) < 8000
