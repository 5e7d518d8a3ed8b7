"""What formulas mean. Most are tried twice: folded to a constant, and computed for a pixel."""

import math

import numpy as np
import pytest
from asking import value, values
from numpy.testing import assert_array_equal
from oracle import FUNCTIONS
from scipy import special

NAN, INF = math.nan, math.inf


def both_ways(daemon, formula):
    """`formula` may use x, y and r, which are 3, -4 and 5, and the NaN n."""
    computed = value(daemon, f"n=sqrt(y); {formula}")
    folded = value(daemon, f"x=3; y=-4; r=5; n=sqrt(y)*x; {formula}")
    return [computed, folded]


EXACT = {
    "precedence": {
        "1+2*x": 7,
        "x-2-1": 0,
        "24/y/x": -2,
        "-r^2": -25,
        "-x^2": -9,
        "2^3^2": 512,
        "x**2**2": 81,
        "y^-2*x": 3 / 16,
        "y^-1^2": -1 / 4,
        "2*-x": -6,
        "x- -y": -1,
        "+x": 3,
        "!x+1": 1,
        "!(x-3)": 1,
        "x+1<r": 1,
        "0 and x<r or x>y": 1,
        "x>0 || x<0 && y>0": 1,
        "x<0 or y<0 ? 7 : 8": 7,
        "x>0 ? 1 : 2+4": 1,
        "x<0 ? 1 : y<0 ? 2 : 3": 2,
        "x>0 ? y>0 ? 1 : 2 : 3": 2,
    },
    "comparisons": {
        "(x<3)+2*(x<=3)+4*(x>3)+8*(x>=3)+16*(x==3)+32*(x!=3)": 26,
        "(x<r)+2*(x<=r)+4*(x>r)+8*(x>=r)+16*(x==r)+32*(x!=r)": 35,
        "(n<1)+(n<=1)+(n>1)+(n>=1)+(n==n)": 0,
        "n!=n": 1,
        "(x and y)+(r or 0)": 2,
        "4<r<6": 1,
        "1<r<4": 0,
        "6>r>x>=3": 1,
        "y<r<x<9": 0,
        "(1<r)<4": 1,
        "(x<r)==1": 1,
    },
    "branches": {
        "x>0 ? 2 : n": 2,
        "x<0 ? 1/(x-3) : 2": 2,
        "if(y>0, log(y), 6)": 6,
        "x<0 and n": 0,
        "x>0 or n": 1,
    },
    "functions": {
        "mod(y,x)": 2,
        "mod(r,y)": -3,
        "mod(x,x-3)": NAN,
        "round(r/2)": 3,
        "round(-r/2)": -3,
        "round(x-3+0.49999999999999994)": 0,
        "floor(-r/2)+10*ceil(-r/2)+100*trunc(-r/2)": -223,
        "fract(-r/4)": 0.75,
        "abs(y)*sign(y)+sign(x-3)": -4,
        "min(r,x,y,1)": -4,
        "max(y,x,1,r,2)": 5,
        "min(n,1)": NAN,
        "min(1,x,n)": NAN,
        "max(n,1)": NAN,
        "max(1,n,x)": NAN,
        "clamp(n,0,1)": NAN,
        "clamp(r,y,x)+10*clamp(y,0,1)": 3,
        "mix(x,r,0.25)": 3.5,
        "step(x,3)+2*step(x,r)+4*step(r,x)": 3,
        "smoothstep(2,6,x)": 5 / 32,
        "smoothstep(6,2,x)": 27 / 32,
        "smoothstep(6,4,x)": 1,
        "sinc(x-3)+jinc(x-3)": 2,
        "hypot(x,y)": 5,
        "pow(y,3)": -64,
        "n^0": 1,
        "1/(x-3)": INF,
    },
    "spellings": {
        ".5+5.+1E-3+2e+1+1e0": 0.5 + 5 + 0.001 + 20 + 1,
        "007": 7,
        "x;": 3,
        "x ; ": 3,
        "SQRT(Abs(y))*PI/Pi": 2,
        "r−x–1": 1,
        "x×y·2": -24,
        "(x≤3)+(y≥3)": 1,
        "1e−2": 0.01,
        "π": math.pi,
        "-x²+y³": -73,
        "(x+1)²/abs(y)²": 1,
        "x\u00a0+\u202f1\t+\r\n1": 5,
        "λ=2; Δφ=3; σ_1=4; µ=5; θ0=6; λ*Δφ*σ_1*µ*θ0": 720,
    },
    "definitions": {
        "a=x+1; b=a*a; b-a": 12,
        "a=1; a=a+1; a=a*x; a": 6,
        "F=2; f=3; F*10+f": 23,
        "w=40; w+h+half": 41.5,
        "pi=3; pi+tau": 3 + math.tau,
        "gamma=2; step=x; gamma*step": 6,
        "abs=abs(y); abs": 4,
        "r=r+1; r^2": 36,
        "x=x*2; x+r": 11,
        "OR=6; r<OR": 1,
        "unused=1/0; x": 3,
        "d=1; col=2; row=3; index=4; second=5; point=6; d*col*row*index*second*point": 720,
        "frame=2; frames=3; inf=4; nan=5; NaN=6; frame*frames*inf*nan*NaN": 720,
        "length=2; clip=3; disc=4; rgb=5; square=x; length*clip*disc*rgb*square": 360,
        "float=2; return=x; return*float": 6,
    },
}


@pytest.mark.parametrize("topic", EXACT)
def test_a_formula_has_exactly_this_value(daemon, topic):
    for formula, expected in EXACT[topic].items():
        assert_array_equal(both_ways(daemon, formula), [expected] * 2, formula)


def test_each_function_is_the_one_that_its_name_says(daemon):
    names = "sqrt exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh erf erfc gamma"
    v = 3 / 5
    expected = {f"{name}(x/r)": getattr(math, name)(v) for name in names.split()}
    expected |= {
        "ln(x/r)": math.log(v),
        "cbrt(y)": np.cbrt(-4),
        "2^-r": 1 / 32,
        "2^x²": 512,
        "pow(r,x/r)": 5**v,
        "atan2(y,x)": math.atan2(-4, 3),
        "j0(r)": special.j0(5),
        "j1(r)": special.j1(5),
        "jn(0,r)": special.j0(5),
        "k=32; jn(2*k,12*r)": special.jv(64, 60),
        "sinc(x/r)": np.sinc(v),
        "jinc(r)": 2 * special.j1(5) / 5,
        "srgb(x/r)": 1.055 * v ** (1 / 2.4) - 0.055,
        "srgb(x/1000)": 12.92 * 0.003,
        "e+tau": math.e + math.tau,
    }
    for formula, number in expected.items():
        assert both_ways(daemon, formula) == pytest.approx([number] * 2, 1e-14, 5e-12), formula


def test_u_and_the_constants_stay_in_pixels_while_r_x_and_y_follow_the_pitch(daemon):
    rows, columns = np.mgrid[:6, :9]
    dx, dy = columns - 2.5, rows - 1.0
    x, y = dx * 3, dy * 0.5
    expected = {
        "x": x,
        "y": y,
        "r": np.sqrt(x * x + y * y),
        "u": np.sqrt(dx * dx + dy * dy) / 3,
        "w+100*h+10000*half": 30609,
        "corner": math.sqrt(5.5**2 + 4**2),
        "t": 0,
    }
    canvas = {"width": 9, "height": 6, "center": [2.5, 1], "pitch": [3, 0.5]}
    for formula, array in expected.items():
        assert_array_equal(values(daemon, formula, **canvas), array, formula)
    for formula in "theta", "θ":
        assert values(daemon, formula, **canvas) == pytest.approx(np.arctan2(y, x), 1e-14)


@pytest.mark.parametrize("center", ["middle", "fft", "0,0", "-3.25,40", "w,h/3"])
def test_corner_is_the_distance_of_the_farthest_pixel(daemon, center):
    for width, height in (1, 1), (4, 7), (9, 2):
        assert values(daemon, "r-corner", width, height=height, center=center).max() == 0


def test_t_counts_the_frames_from_0_to_just_short_of_1(daemon):
    assert_array_equal(values(daemon, "t", 1, frames=4).ravel(), [0, 0.25, 0.5, 0.75])


def test_frame_is_a_whole_number(daemon):
    assert_array_equal(values(daemon, "frame+frames", 1, frames=50).ravel(), range(50, 100))
    assert_array_equal(values(daemon, "r", 1, frames=3, center="frames,0", pitch="frames"), 9)


@pytest.mark.parametrize("center", ["middle", "fft", "-3.25,40"])
def test_col_and_row_are_the_place_on_the_canvas(daemon, center):
    rows, columns = np.mgrid[2:7, 3:9]
    canvas = dict(width=11, height=8, center=center, pitch=3, window="3,2,6,5")
    assert_array_equal(values(daemon, "col+100*row", **canvas), columns + 100 * rows)
    assert_array_equal(values(daemon, "col^2", samples=2, **canvas), columns**2 + 1 / 16)


@pytest.mark.parametrize("square", ["r^2", "r**2", "r²", "pow(r,2)", "POW(r,1+1)"])
def test_the_square_of_r_takes_no_root(daemon, square):
    assert values(daemon, f"{square}<=2", 3).all()


@pytest.mark.parametrize("source", [{}, {"points": [[1, 2]]}])
def test_a_formula_may_define_every_name_that_the_language_has(cpu_daemon, source):
    functions = set(FUNCTIONS) - {"if_"} | {"disc", "disk", "table", "rgb", "rgba", "RGB"}
    names = "d col row index second point frame frames inf Inf nan NaN float const let return"
    for name in [*sorted(functions), *names.split()]:
        found = values(cpu_daemon, f"{name}=w+2; {name}={name}*2; {name}+{name}^2", **source)
        assert_array_equal(found, np.full((5, 5), 14 + 14**2), name)


def test_a_definition_never_changes_another_built_in(daemon):
    defined = values(daemon, "x=9; y=9; w=9; h=9; half=x*y; pi=3; r+u+theta+corner+tau")
    assert_array_equal(defined, values(daemon, "r+u+theta+corner+tau"))


def test_nan_at_the_centre_is_taken_again_a_little_to_the_right(daemon):
    assert values(daemon, "sin(r)/r", 3)[1, 1] == pytest.approx(math.sin(1e-5) / 1e-5, 1e-15)
    assert values(daemon, "x*x/r", 3, pitch=4)[1, 1] == pytest.approx(4e-5, 1e-15)
    assert values(daemon, "r==0 ? 1 : sin(r)/r", 3)[1, 1] == 1
    assert values(daemon, "1/r", 3)[1, 1] == INF
    assert np.isnan(values(daemon, "sin(x)/x", 3)[0, 1])
