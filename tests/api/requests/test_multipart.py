"""Multipart forms, in all the ways that RFC 7578 lets a client write them."""

import email.message
import email.policy

import pytest

from harness import multipart_body
from service_jobs import check_small, pixels_of

TYPE = "multipart/form-data; boundary=X1"
NAMED_F = "Content-Disposition: form-data; name=f"


def form(headers=NAMED_F, content="r<10", boundary="X1"):
    return f"--{boundary}\r\n{headers}\r\n\r\n{content}\r\n--{boundary}--\r\n"


def post(daemon, body, media_type=TYPE, query="width=33"):
    body = body if isinstance(body, bytes) else body.encode()
    return daemon.request("POST", f"/v1/render?{query}", body, {"Content-Type": media_type})


@pytest.mark.parametrize(
    "parameters, boundary",
    [
        ('boundary="X1"', "X1"),
        ("boundary=X1; charset=UTF-8", "X1"),
        ("charset=UTF-8;BOUNDARY=X1", "X1"),
        ('note="a; boundary=no"; boundary = X1 ;', "X1"),
        ("xboundary=no; boundary=----=_Part_0.1", "----=_Part_0.1"),
        ('boundary="a b:c,(d)?"', "a b:c,(d)?"),
        ("boundary=x", "x"),
        ("boundary=" + 70 * "-", 70 * "-"),
    ],
)
def test_the_boundary_is_found_among_any_parameters(cpu_daemon, parameters, boundary):
    check_small(
        post(cpu_daemon, form(boundary=boundary), f"Multipart/Form-Data; {parameters}").ok()
    )


@pytest.mark.parametrize(
    "headers",
    [
        f"Content-Type: text/plain; charset=utf-8\r\n{NAMED_F}",
        f"{NAMED_F}\r\nContent-Type: text/plain; charset=latin1\r\nContent-Transfer-Encoding: 8bit",
        'content-disposition:FORM-DATA;NAME="f"',
        'Content-Disposition: form-data; filename="name=x"; name="f"',
        'Content-Disposition: form-data; filename="a\\"; name=\\"x"; name=f',
        "Content-Disposition: form-data; name=f; filename=a.txt; filename*=utf-8''a.txt",
        'Content-Disposition: form-data; name="f"; filename="C:\\lens\\"',
        'Content-Disposition: form-data;\r\n\tname="f"',
        f'{NAMED_F}; filename="{5000 * "é"}"',
    ],
    ids=range(9),
)
def test_a_parts_name_is_found_among_any_headers_and_parameters(cpu_daemon, headers):
    check_small(post(cpu_daemon, form(headers)).ok())


@pytest.mark.parametrize(
    "body",
    [
        f"A preamble, with --X1 in it.\r\n{form()}An epilogue.\r\n--X1\r\n",
        "\r\n" + form(),
        form().rstrip(),
        form().rstrip() + "\n",
        form().replace("X1\r", "X1 \t\r").replace("--\r", "-- \r"),
        "--X1\r\nContent-Disposition: form-data; name=_charset_\r\n\r\nUTF-8\r\n" + form(),
        '--X1\r\nContent-Disposition: form-data; name=table; filename=""\r\n\r\n\r\n' + form(),
        form(f"{NAMED_F}\r\nContent-Type: multipart/mixed; boundary=Y", form("A: b", "r<10", "Y")),
    ],
    ids=["preamble", "blank", "no end", "LF", "padding", "charset", "no file", "nested"],
)
def test_what_surrounds_the_fields_is_passed_over(cpu_daemon, body):
    check_small(post(cpu_daemon, body).ok())


@pytest.mark.parametrize("line", ["--X12", "--X1--2", "--X1 2", "--X", "-X1"])
def test_a_line_that_only_starts_like_a_delimiter_is_content(cpu_daemon, line):
    body = form("Content-Disposition: form-data; name=f", f"3*\r\n{line}")
    problem = post(cpu_daemon, body).problem(400, "bad_formula")
    assert problem["column"] > len("3*\r\n")


def test_a_form_from_pythons_mail_writer_is_read(cpu_daemon):
    message = email.message.EmailMessage(email.policy.HTTP)
    message.preamble, message.epilogue = "Before.", "After."
    message["Content-Type"] = "multipart/form-data"
    for name, value in {"table": "0,3\n2,7\n", "center": "0,0"}.items():
        part = email.message.MIMEPart(email.policy.HTTP)
        part.set_content(value, disposition="form-data", cte="8bit")
        part.set_param("name", name, "Content-Disposition")
        message.attach(part)
    body = message.as_bytes().split(b"\r\n\r\n", 1)[1]
    reply = post(cpu_daemon, body, message["Content-Type"], "width=3&height=1&format=npy")
    assert pixels_of(reply.ok()).tolist() == [[3, 5, 7]]


def test_fields_survive_after_carriage_returns_of_any_length(cpu_daemon):
    for padding in range(1800, 2100):
        fields = [("_", padding * "\r"), ("f", "r<10"), ("width", 33)]
        assert cpu_daemon.render(multipart=fields).status == 200, padding


@pytest.mark.parametrize(
    "spoil",
    [
        lambda body: body[:-20],
        lambda body: body.replace(b'name="f"', b""),
        lambda body: b"no boundary at all",
    ],
    ids=["cut short", "no name", "no parts"],
)
def test_a_malformed_multipart_form_gets_400(cpu_daemon, spoil):
    body, media_type = multipart_body({"width": 3, "f": "r"})
    post(cpu_daemon, spoil(body), media_type, "").problem(400, "bad_body")


def test_a_multipart_form_needs_its_boundary_and_no_empty_field(cpu_daemon):
    post(cpu_daemon, b"x", "multipart/form-data").problem(400, "bad_body")
    empty = cpu_daemon.render(multipart={"f": "", "width": 3})
    assert empty.problem(400, "bad_parameter")["parameter"] == "f"


@pytest.mark.parametrize(
    "body, media_type, cause",
    [
        (form(), f"{TYPE}; boundary=X2", "one boundary"),
        (form(), 'multipart/form-data; boundary=""', "one boundary"),
        (form(f"{NAMED_F}; name=pitch"), TYPE, "one name"),
        (form(f"{NAMED_F}\r\nContent-Transfer-Encoding: base64", "cjwxMA=="), TYPE, "base64"),
        (form().replace("\r", ""), TYPE, "CRLF"),
        (form().replace("X1--", "X1"), TYPE, "cut short"),
        ("--X1--\r\n", TYPE, "empty"),
    ],
    ids=range(7),
)
def test_a_form_that_could_be_misread_is_refused_with_the_cause(
    cpu_daemon, body, media_type, cause
):
    assert cause in post(cpu_daemon, body, media_type).problem(400, "bad_body")["detail"]
