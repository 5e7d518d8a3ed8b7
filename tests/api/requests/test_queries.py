"""Queries and forms, typed or encoded, and the formula that /v1/inspect says it read."""

import random
import re
from urllib.parse import quote, quote_plus

import pytest
from asking import array_of, parameter_problem, values
from numpy.testing import assert_array_equal

ECHOES = {
    "0.5+0.5*cos(r)": "(0.5 + (0.5 * cos(r)))",
    "r+*+2": "(r * 2)",
    "1e+3+1E+3": "(1e+3 + 1E+3)",
    "e+3": "(e + 3)",
    "a1e=2;a1e+3": "a1e = 2; (a1e + 3)",
    "+r+": "r",
    "(+r+)+(+1+)": "(r + 1)",
    "r+++2": "(r + 2)",
    "r%20+%202": "(r + 2)",
    "r+-+2": "(r - 2)",
    "r+-2": "(r + (-2))",
    "r+!x": "(r + (!x))",
    "r+!=+2": "(r != 2)",
    "r>1+and+r<2+or+x": "(((r > 1) and (r < 2)) or x)",
    "r+<=+2+?+1+:+0": "((r <= 2) ? 1 : 0)",
    "a+=+2;+max(a,+r);+": "a = 2; max(a, r)",
    "sin+(r)": "sin(r)",
    "gamma=2;gamma+(r)": "gamma = 2; (gamma + r)",
    "r%C2%B2+%CF%80": "((r ^ 2) + pi)",
    "r%5E2+1": "((r ^ 2) + 1)",
    "r%3C1+x": "(r < (1 + x))",
    "r+%2B+1": "(r + 1)",
    "r+%2b+1e%2b3": "(r + 1e+3)",
    "r%26%26x||y": "((r and x) or y)",
    "-r**2**x": "(-(r ^ (2 ^ x)))",
    "1<r<=((2))": "(1 < r <= 2)",
    "r==1": "(r == 1)",
    # The two mistakes that are the same bytes as a valid formula.
    "2+r": "(2 + r)",
    "r%20": "r",
}


@pytest.mark.parametrize("sent", ECHOES)
def test_a_query_and_a_form_read_a_formula_like_this(cpu_daemon, sent):
    assert cpu_daemon.inspect(f"width=1&f={sent}").json()["formula"] == ECHOES[sent]
    assert cpu_daemon.inspect(form=f"width=1&f={sent}").json()["formula"] == ECHOES[sent]


@pytest.mark.parametrize(
    "sent",
    ["1%2B2+r", "%282+r)", "1%2F2+r", "1%2A2+r", "min(1%2C2+r)", "a=1%3B2+r", "a%3D1;2+r"],
)
def test_each_plus_from_an_encoder_is_a_space(cpu_daemon, sent):
    for spelling in sent, sent.lower():
        problem = cpu_daemon.render(f"width=1&f={spelling}").problem(400, "bad_formula")
        assert "2*r" in problem["detail"]


def test_each_value_is_judged_by_its_own_escapes(cpu_daemon):
    found = cpu_daemon.inspect("width=4&center=1%2C+2&f=r+1").json()
    assert (found["center"], found["formula"]) == ([1, 2], "(r + 1)")


def test_constants_follow_the_rule_for_plus_signs(cpu_daemon):
    assert cpu_daemon.inspect("width=4&f=r&center=w+0.25,+1e+1+*+2").json()["center"] == [4.25, 20]
    reply = cpu_daemon.render("width=1&f=8&format=npy&wrap=1+2&pitch=1+1")
    assert array_of(reply) == 2


def test_outside_formulas_a_plus_is_a_space_except_in_an_exponent(cpu_daemon):
    table = "r,Rel+Ill,z%0A0,2.5e+00,7%0A1,3.e+00,8"
    found = cpu_daemon.inspect(f"+width+=+1e+0+&columns=r,Rel+Ill&table={table}").json()
    assert found["max"] == 2.5


@pytest.mark.parametrize("sent", ["r%", "r%2", "r%zz", "r%2*3", "r%%32", "r+%25+2"])
def test_a_percent_that_starts_no_escape_stays(cpu_daemon, sent):
    problem = cpu_daemon.render(f"width=1&f={sent}").problem(400, "bad_formula")
    assert '"%"' in problem["detail"] and "mod(a,b)" in problem["detail"]


def test_an_escape_is_decoded_only_once(cpu_daemon):
    cpu_daemon.render("width=1&f=r%252B1").problem(400, "bad_formula")


def test_only_an_ampersand_separates_parameters(cpu_daemon):
    parameter_problem(cpu_daemon.render("width=4;f=r"), "width", "4;f=r")
    assert cpu_daemon.render("&width=4&&%66=r&").ok() == cpu_daemon.render("width=4&f=r").ok()


@pytest.mark.parametrize("formula", ["r>1&&r<5", "r>1&r<=5", "r>1&&x", "r>1&x==2", "u&(r)"])
def test_the_tail_of_a_cut_formula_gets_a_hint_to_write_and(cpu_daemon, formula):
    problem = cpu_daemon.render(f"width=4&f={formula}").problem(400, "bad_parameter")
    assert "write and" in problem["detail"]


def test_a_plain_misspelling_gets_no_such_hint(cpu_daemon):
    assert "write and" not in cpu_daemon.render("f=r&widht=4").json()["detail"]


def random_tokens(rng, depth, names):
    """An expression with no regard for precedence, which is the parser's business."""
    if depth == 0:
        return [rng.choice([*names, "2", ".5", "3.", "1e+1", "25E-2"])]
    a, b, c = (random_tokens(rng, rng.randrange(depth), names) for _ in range(3))
    return rng.choice(
        [
            [*a, "+", *b],
            [*a, "+", *b, rng.choice(["+", "-", "*", "/", "^", "**"]), *c],
            [*a, rng.choice(["<", "<=", ">", "≥", "and", "or", "||", "−", "×"]), *b],
            [rng.choice("-+!"), *a],
            ["(", *a, ")", *rng.choice([[], ["²"]])],
            ["(", "(", *a, ")", rng.choice(["==", "!="]), "(", *b, ")", ")"],
            [*a, "?", *b, ":", *c],
            [rng.choice(["sin", "ABS", "floor"]), "(", *a, ")"],
            [rng.choice(["max", "mix"]), "(", *a, ",", *b, ",", *c, ")"],
        ]
    )


def random_formula(rng):
    names, tokens = ["r", "x", "y", "e", "θ", "w"], []
    for name in rng.sample(["a", "λ", "gamma", "x1e"], rng.randrange(3)):
        tokens += [name, "=", *random_tokens(rng, 2, names), ";"]
        names.append(name)
    tokens += random_tokens(rng, 5, names)
    spaced = (f" {t} " if t in ("and", "or") else t + " " * rng.randrange(3) for t in tokens)
    return "".join(spaced)


SENDERS = {
    "a browser's address bar": lambda text: quote(text, safe="!()*+,-./:;=?^|"),
    "typed, with + for a space": lambda text: quote_plus(text, safe="!()*+,-./:;<=>?^|"),
    "Python, Go": quote_plus,
    "curl --data-urlencode": lambda text: re.sub("%..", lambda m: m[0].lower(), quote_plus(text)),
    "URLSearchParams, Java": lambda text: quote_plus(text, safe="*"),
    "encodeURIComponent": lambda text: quote(text, safe="!*()"),
}


@pytest.mark.parametrize("seed", range(60))
def test_a_random_formula_means_the_same_however_it_is_sent(cpu_daemon, seed):
    formula = random_formula(random.Random(seed))
    expected = values(cpu_daemon, formula, 4)
    for sender, encode in SENDERS.items():
        reply = cpu_daemon.render(f"width=4&format=npy&depth=64&f={encode(formula)}")
        assert_array_equal(array_of(reply), expected, f"{sender}: {formula}")

    echo = cpu_daemon.inspect(json={"width": 4, "f": formula}).json()["formula"]
    assert_array_equal(values(cpu_daemon, echo, 4), expected, f"{formula} read as {echo}")
    assert cpu_daemon.inspect(multipart={"width": 4, "f": echo}).json()["formula"] == echo
