"""Whatever arrives as a parameter, the reply is a proper one and the daemon goes on."""

import random
from urllib.parse import quote_from_bytes

import pytest

GOOD = "width=5&f=1-u"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
MEGABYTE = 1 << 20

HUGE = {
    "name": (b"x" * MEGABYTE + b"=1", 400, "bad_parameter"),
    "number": (b"f=r&width=" + b"9" * MEGABYTE, 413, "too_large"),
    "keyword": (b"f=r&width=1&format=" + b"\xff" * MEGABYTE, 400, "bad_parameter"),
    "nesting": (b"width=1&f=" + b"(" * MEGABYTE, 413, "too_large"),
    "constant": (b"width=1&f=r&pitch=1" + b"+1" * MEGABYTE, 413, "too_large"),
    "list": (b"width=1&f=r&window=" + b"1," * MEGABYTE, 400, "bad_parameter"),
    "escape": (b"width=1&f=" + b"%" * MEGABYTE, 413, "too_large"),
    "count": (b"_=&" * MEGABYTE, 400, "bad_parameter"),
}


@pytest.mark.parametrize("what", HUGE)
def test_a_huge_form_gets_a_short_refusal(cpu_daemon, what):
    form, status, code = HUGE[what]
    reply = cpu_daemon.render(form=form)
    reply.problem(status, code)
    assert len(reply.body) < 1000
    cpu_daemon.render(GOOD).ok()


@pytest.mark.parametrize(
    "name, shown",
    [("width%00", "width?"), ("a%FF%0Ab", "a??b"), ("%22%5C%3Cb%3E", '"\\<b>'), ("%25s%n", "%s%n")],
)
def test_a_name_comes_back_as_plain_text(cpu_daemon, name, shown):
    problem = cpu_daemon.render(f"{name}=4&f=r").problem(400, "bad_parameter")
    assert problem["parameter"] == shown and shown in problem["detail"]


def test_one_connection_outlives_a_thousand_damaged_requests(cpu_daemon):
    rng = random.Random(7)
    fields = {
        b"width": b"9",
        b"f": "a=2; r<a ? table(r)² : mod(θ,1e+0)".encode(),
        b"center": b"w/2,1",
        b"range": b"-1,1",
        b"window": b"1,1,4,4",
        b"colors": b"red,00f8@0.5",
        b"table": b"r;v\n0;1\n2;0,5",
    }
    expected = cpu_daemon.render(GOOD).ok()
    statuses = set()
    with cpu_daemon.connect() as connection:
        for _ in range(1000):
            name = rng.choice(list(fields))
            text = bytearray(fields[name])
            at = rng.randrange(len(text))
            text[at : at + rng.randrange(3)] = rng.choice([b"", b"\0", b"-", rng.randbytes(2)])
            pairs = {**fields, name: text}.items()
            form = b"&".join(b"%s=%s" % (k, quote_from_bytes(v).encode()) for k, v in pairs)
            reply = connection.send("POST", "/v1/render", form, FORM).receive()
            statuses.add(reply.status)
            assert reply.status == 200 or min(reply.json()["detail"]) >= " "
        assert connection.send("GET", f"/v1/render?{GOOD}").receive().ok() == expected
    assert {200, 400} <= statuses <= {200, 400, 413}
