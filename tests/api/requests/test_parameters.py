"""Parameters: their names, their values, which go together, and their limits."""

import pytest
from asking import array_of, parameter_problem

TABLE = "table=0,1%0A2,0.5%0A3,0"


def render(daemon, query):
    """Adds a width and a formula, unless the query has its own."""
    names = [pair.partition("=")[0] for pair in query.split("&")]
    needed = [pair for pair in ("width=6", "f=1-u") if pair.partition("=")[0] not in names]
    return daemon.render("&".join([query, *needed]))


@pytest.mark.parametrize(
    "spelt, plain",
    [
        ("HEIGHT=3&Depth=16", "height=3&depth=16"),
        ("height=%203%09&range=+0+,%202%0A", "height=3&range=0,2"),
        ("height=%C2%A03%C2%A0", "height=3"),
        ("height=010&samples=2.0&frames=2e0", "height=10&samples=2&frames=2"),
        ("centre=MIDDLE&colours=Viridis", "center=middle&colors=viridis"),
        ("normalise=Sum&format=TIF", "normalize=sum&format=tiff"),
        ("format=JPG", "format=jpeg"),
        ("range=Auto&encoder=SMALL&center=FFT", "range=auto&encoder=small&center=fft"),
        ("dither=1", "dither=True"),
        ("dither=0&colors=gray", "dither=false"),
        ("_=1735&_=&_", "height=6"),
        ("center=middle", "center=(w-1)/2,(h-1)/2"),
        ("pitch=2&f=r/9", "pitch=2,2&f=r/9"),
        ("window=+1,+2+,3,4", "window=1,2,3,4"),
        ("range=-pi,max(1,pi)", "range=-3.141592653589793,3.141592653589793"),
        ("height=4&pitch=1/w,1/h&f=r", "height=4&pitch=1/6,0.25&f=r"),
        ("height=8&pitch=1/corner&f=r", "height=8&pitch=0.2&f=r"),
        ("pitch=k=0.1;k,2*k&f=r", "pitch=0.1,0.2&f=r"),
    ],
)
def test_another_spelling_gives_the_same_file(cpu_daemon, spelt, plain):
    assert render(cpu_daemon, spelt).ok() == render(cpu_daemon, plain).ok()


@pytest.mark.parametrize("base", ["format=png", "format=npy", "format=jpeg", "wrap=0.7"])
def test_a_default_is_never_refused_and_changes_nothing(cpu_daemon, base):
    defaults = (
        "height=6&center=floor(w/2),floor(h/2)&pitch=1&range=0.0,2/2&encoder=FAST&quality=90.0"
        "&samples=1&normalize=none&colors=grey&dither=false&interp=linear&fps=25&window=all"
    )
    defaults += "&depth=32" if "npy" in base else "&depth=8&levels=256&frames=1"
    defaults += "" if "wrap" in base else "&wrap=none"
    assert render(cpu_daemon, f"{base}&{defaults}").ok() == render(cpu_daemon, base).ok()


@pytest.mark.parametrize(
    "name, nearest",
    [
        ("widht", "width"),
        ("w", "width"),
        ("h", "height"),
        ("Heigth", "height"),
        ("formula", "f"),
        ("formt", "format"),
        ("colour", "colors"),
        ("interpolation", "interp"),
        ("norm", "normalize"),
        ("fsp", "fps"),
        ("CMAP", "colors"),
        ("vmax", "range"),
    ],
)
def test_an_unknown_parameter_is_refused_with_the_nearest_name(cpu_daemon, name, nearest):
    parameter_problem(render(cpu_daemon, f"{name}=1"), name, f"The nearest is {nearest}.")


@pytest.mark.parametrize("name", ["dpi", "gamma", "seed", "g", "token"])
def test_no_name_is_offered_where_none_is_near(cpu_daemon, name):
    problem = parameter_problem(render(cpu_daemon, f"{name}=1"), name, "/openapi.json")
    assert "nearest" not in problem["detail"]


def test_a_parameter_cannot_be_repeated_in_any_spelling_or_place(cpu_daemon):
    parameter_problem(cpu_daemon.render("width=4&f=r&WIDTH=4"), "width", "repeated")
    parameter_problem(render(cpu_daemon, "center=fft&centre=fft"), "center", "repeated")
    for body in {"form": "f=r"}, {"json": {"f": "r"}}, {"multipart": {"f": "r"}}:
        assert cpu_daemon.render("width=4", **body).ok() == cpu_daemon.render("width=4&f=r").ok()
        parameter_problem(cpu_daemon.render("width=4&f=r", **body), "f", "repeated")


@pytest.mark.parametrize("pair", ["height=", "dither", "f=+", "range=%20%09", "table=%0D%0A"])
def test_an_empty_parameter_is_refused(cpu_daemon, pair):
    parameter_problem(render(cpu_daemon, pair), pair.partition("=")[0], "empty")


def test_width_and_a_formula_are_required(cpu_daemon):
    parameter_problem(cpu_daemon.render(), "width", "missing")
    parameter_problem(cpu_daemon.render("height=4&f=r"), "width", "missing")
    parameter_problem(cpu_daemon.render("width=4"), "f", "missing", "table")


@pytest.mark.parametrize(
    "junk", "0 -1 1.5 abc 5px 0x10 1,000 1.000 1+2 1_0 nan inf . 1e -1e999 4%00 %EF%BC%95".split()
)
def test_junk_is_no_whole_number(cpu_daemon, junk):
    for name in "width", "height", "samples", "frames":
        parameter_problem(render(cpu_daemon, f"{name}={junk}"), name, "whole number")


@pytest.mark.parametrize(
    "name, low, high, others",
    [
        ("quality", 1, 100, "format=jpeg"),
        ("samples", 1, 32, ""),
        ("fps", 1, 100, "frames=2"),
        ("levels", 2, 256, "wrap=1"),
        ("levels", 2, 65536, "wrap=1&depth=16"),
    ],
)
def test_a_number_may_reach_both_ends_of_its_span(cpu_daemon, name, low, high, others):
    for number in low, high:
        render(cpu_daemon, f"{name}={number}&{others}").ok()
    for number in low - 1, high + 1, 2**32 + low:
        reply = render(cpu_daemon, f"{name}={number}&{others}")
        parameter_problem(reply, name, f"from {low} to {high}")


# A query whose first parameter is to blame, and what the detail must say.
REFUSALS = {
    "format=gif": "png|jpeg|tga|bmp|npy|tiff|fits",
    "encoder=fas": "fast|small|stb",
    "encoder=fast|small": "fast|small|stb",
    "normalize=true": "sum|peak",
    "dither=2": "true",
    f"interp=cubic&{TABLE}&f=table(r)": "pchip",
    "depth=12": "8 or 16",
    "depth=32": "8 or 16",
    "depth=16&format=bmp": "format=bmp",
    "depth=16&format=jpeg": "format=jpeg",
    "depth=16&format=tga": "format=tga",
    "depth=8&format=npy": "32 or 64",
    "depth=16&format=tiff": "32 or 64",
    "center=3": "X,Y",
    "center=1,5,2,5": "4 numbers",
    "center=1/0,0": "finite",
    "center=1.7e308,1.7e308": "overflow",
    "pitch=0": "above 0",
    "pitch=1,-1": "above 0",
    "pitch=0,5": "point",
    "pitch=1,2,3": "PX,PY",
    "pitch=0/0": "finite",
    "range=1": "LO,HI",
    "range=2,2": "differ",
    "range=-1e308,1e308": "finite",
    "wrap=0": "above 0",
    "wrap=-1": "negate f",
    "wrap=0,1": "2 numbers",
    "window=0,0,2": "X,Y,W,H",
    "window=0,0,2,2,2": "X,Y,W,H",
    "window=0,,2,2": "X,Y,W,H",
    "window=0.5,0,2,2": "whole",
    "window=-1,0,2,2": "6 x 6",
    "window=0,0,0,2": "6 x 6",
    "window=5,0,2,2": "6 x 6",
    "window=0,4294967296,2,2": "6 x 6",
    f"columns=1%00&{TABLE}&f=table(r)": "R,V",
    # Those that exclude each other.
    "range=0,2&wrap=1": "wrap",
    "range=auto&wrap=1": "wrap",
    "range=auto&window=0,0,2,2": "window",
    "normalize=peak&window=0,0,6,6": "window",
    "encoder=stb&depth=16": "depth=8",
    "encoder=stb&frames=2": "one frame",
    "frames=2&format=tiff": "npy",
    "frames=2&format=jpeg": "npy",
    "colors=transparent,red&format=jpeg": "alpha",
    # Those that cannot affect the output.
    "range=0,2&format=npy": "no effect",
    "range=auto&format=fits": "no effect",
    "colors=viridis&format=npy": "no effect",
    "dither=true&format=tiff": "no effect",
    "levels=200&wrap=1&format=npy": "no effect",
    "levels=200": "without wrap",
    "levels=256&depth=16": "without wrap",
    "levels=200&wrap=1&colors=twilight": "with colors",
    "encoder=small&format=bmp": "format=png",
    "encoder=small&format=jpeg": "format=png",
    "encoder=stb&format=tga": "format=png or format=jpeg",
    "quality=80": "format=jpeg",
    "fps=30": "frames",
    "fps=30&frames=1": "frames",
    "fps=30&frames=2&format=npy": "PNG",
    "columns=1,2": "without a table",
    "interp=pchip": "without a table",
    f"{TABLE}&f=r": "table(r)",
}


@pytest.mark.parametrize("query", REFUSALS)
def test_a_refusal_names_the_parameter_and_the_cause(cpu_daemon, query):
    parameter_problem(render(cpu_daemon, query), query.partition("=")[0], REFUSALS[query])


@pytest.mark.parametrize(
    "query, column, advice",
    [
        ("center=1,corner", 3, "not known"),
        ("center=midle", 1, "X,Y|middle|fft"),
        ("center=(1,2)", 3, "Leave out the brackets"),
        ("range=[0,2]", 1, "none around a list"),
        ("pitch=2*r", 3, "constant"),
        ("range=0,t", 3, "constant"),
        ("range=0,,1", 3, "missing"),
        ("wrap=2pi", 2, "2*r"),
        (f"wrap=table(1)&{TABLE}&f=table(r)", 1, "Only f"),
    ],
)
def test_a_wrong_constant_is_a_bad_formula_with_its_column(cpu_daemon, query, column, advice):
    problem = render(cpu_daemon, query).problem(400, "bad_formula")
    assert (problem["parameter"], problem["column"]) == (query.partition("=")[0], column)
    assert advice in problem["detail"]


def test_a_table_drawn_as_it_is_must_lie_within_0_and_1(cpu_daemon):
    counts = "width=4&table=0,120%0A1,-3.5%0A2,30"
    problem = cpu_daemon.render(counts).problem(400, "bad_table")
    for words in "-3.5 to 120", "range=auto", "normalize=peak":
        assert words in problem["detail"]
    cpu_daemon.render("width=4&table=0,0%0A1,1.001&normalize=none").problem(400, "bad_table")

    cpu_daemon.render(f"width=4&{TABLE}").ok()
    assert cpu_daemon.inspect(counts).json()["formula"] == "table(r)"
    for remedy in "f=table(r) range=auto range=0,1 normalize=peak wrap=7 format=npy".split():
        cpu_daemon.render(f"{counts}&{remedy}").ok()


def too_large(reply):
    return reply.problem(413, "too_large")["detail"]


@pytest.mark.parametrize(
    "query, limit",
    [
        ("width={}&height=1", 65535),
        ("width=1&height={}", 65535),
        ("width=99999&window=0,0,{},1", 65535),
        ("width=99999&window=0,0,1,{}", 65535),
        ("width={}&window=16777215,0,1,1", 16777216),
        ("width=1&height={}&window=0,0,1,1", 16777216),
        ("width=1&frames={}", 10000),
    ],
)
def test_a_size_may_reach_its_limit(cpu_daemon, query, limit):
    assert array_of(render(cpu_daemon, query.format(limit) + "&format=npy")).size in (1, limit)
    for size in limit + 1, 2**32 + 1, 2**64 + 1, "9" * 400, "1e999":
        assert str(limit) in too_large(render(cpu_daemon, query.format(size)))


def test_the_default_limits_on_pixels_and_work_are_named_with_their_values(cpu_daemon):
    for query in "width=16384&height=16385", "width=65535&depth=16", "width=8192&frames=5":
        assert str(2**28) in too_large(render(cpu_daemon, query))
    assert str(2**38) in too_large(render(cpu_daemon, "width=16384&samples=32&f=1-r-r"))
    too_large(cpu_daemon.inspect("width=16385&f=r"))


def test_pixels_and_work_may_reach_the_operators_limits(start_daemon):
    daemon = start_daemon("--max-pixels", "600", "--max-work", "7200")
    for query in "width=20&height=30", "width=10&frames=6", "width=9999&window=5,5,20,30":
        render(daemon, query).ok()
    for query in "width=601&height=1", "width=10&frames=7", "width=9999&window=5,5,20,31":
        assert "limit of 600 (--max-pixels)" in too_large(render(daemon, query))

    render(daemon, "width=10&frames=6&samples=2&f=sin(-r)*2").ok()
    # What folding or sharing would save still counts, and a formula with no operation counts one.
    for tail in "samples=2&f=1+1+1+1+1", "samples=2&f=a=-r;-r*-r", "samples=4&f=r":
        reply = render(daemon, f"width=10&frames=6&{tail}")
        assert "limit of 7200 (--max-work)" in too_large(reply)


def test_a_limit_is_checked_before_the_table_is_read(cpu_daemon):
    too_large(cpu_daemon.render("width=20000&table=junk"))
