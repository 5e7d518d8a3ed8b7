"""What the playground copies gives the bytes of its Download, in real shells."""

import os
import pty
import subprocess
import threading

import numpy as np
import pytest
from browser import RADIUS, link_to, made_by, rgba
from harness import HANG_TIMEOUT_S, environment
from numpy.testing import assert_array_equal

AWKWARD_TABLE = "# it's $(touch x) `touch y` \\n !! 100%\nr,<b>,\"it's\"\n0,1,0\n20,0,1\n"


def type_into_bash(text, folder):
    """As a terminal with no bracketed paste sends it: key by key, to readline."""
    terminal, device = pty.openpty()
    variables = {"no_proxy": "*", "LC_ALL": "C", "TERM": "xterm", "INPUTRC": os.devnull}
    streams = dict(stdin=device, stdout=device, stderr=device, start_new_session=True)
    env = environment({**variables, "HISTFILE": os.devnull})
    with subprocess.Popen(["bash", "--norc", "-i"], cwd=folder, env=env, **streams) as bash:
        os.close(device)
        echo = threading.Thread(target=drain, args=[terminal])
        echo.start()
        try:
            with open(terminal, "wb", closefd=False) as keys:
                keys.write(f"{text}\nexit\n".encode())
            assert bash.wait(HANG_TIMEOUT_S) == 0
        finally:
            bash.kill()
            echo.join()
            os.close(terminal)


def drain(terminal):
    try:
        while os.read(terminal, 65536):
            pass
    except OSError:
        pass  # The shell has closed its end.


def test_a_command_typed_into_an_interactive_shell_gives_the_download(page, show, tmp_path):
    show(f="u")
    page.paste_on("#stage", "Radius (µm)\tgain!\tx\n0\t1\t5\n8\t0,75\t\n16\t0\t7\n")
    assert page.paste("f", "λ = 1;\n\t!(r>12) * table(r/λ)") == "drawn"
    page.assert_shows((RADIUS <= 12) * np.interp(RADIUS, [0, 8, 16], [1, 0.75, 0]))
    command = page.copy("curl")
    assert made_by(lambda: type_into_bash(command, tmp_path), tmp_path) == page.download(tmp_path)


@pytest.mark.parametrize(
    "values",
    [
        {"f": "λ = 3;\n!(r>9 && r<12) * (0.5 + 0.5*cos(r/λ))", "colors": "#f80, white@0.9"},
        {
            "f": "(point.k + table(r))/2;",
            "table": AWKWARD_TABLE,
            "columns": "r,it's",
            "points": "x\ty\tk\n3\t4\t1\n20\t9\t2\n",
            "format": "npy",
        },
        {"shape": "M2,2 H19 V9e+0Z", "fill": "none"},
    ],
)
def test_the_copied_commands_the_link_and_the_download_give_the_same_bytes(
    page, show, cpu_daemon, tmp_path, values
):
    expected = cpu_daemon.render(json={"width": 32, **values}).ok()
    assert show(**values) == "drawn"
    assert page.open(page.copy("link")) == "drawn"
    assert {name: page.value(name) for name in values} == values
    assert page.download(tmp_path) == expected
    assert page.run_copied("curl", tmp_path) == expected
    assert page.run_copied("python", tmp_path) == expected


def test_a_dropped_table_is_uploaded_by_the_copied_commands(page, show, tmp_path):
    path = tmp_path / 'it\'s "the"; löns,2 $HOME.csv'
    path.write_text("Radius (µm);Wert\r\n0;1\r\n8;0,75\r\n16;0\r\n", encoding="utf-16")
    show(f="u")
    assert page.drop(path) == "drawn"
    page.assert_shows(np.interp(RADIUS, [0, 8, 16], [1, 0.75, 0]))
    assert page.value("table").startswith("Radius (µm);Wert\n")
    for way in ("curl", "python"):
        assert_array_equal(rgba(page.run_copied(way, tmp_path)), page.pixels())
        assert "Wert" not in page.text("#command")
    assert page.click("#remove-table") == "drawn"


def test_a_token_is_asked_for_and_kept_out_of_what_is_copied(page, start_daemon, tmp_path):
    token = "s3cret'\"<script>"
    daemon = start_daemon(env={"RADIALD_TOKEN": token})
    assert page.open(link_to(daemon, f="u")) == "failed"
    assert page.paste("token", "wrong") == "failed"
    assert page.paste("token", token) == "drawn"
    page.assert_shows(RADIUS / 16)
    for way in ("link", "curl", "python"):
        assert "s3cret" not in page.copy(way)
    kept = "return JSON.stringify([location.href, history.state, localStorage, sessionStorage])"
    assert "s3cret" not in page.run(kept)
    for way in ("curl", "python"):
        assert_array_equal(rgba(page.run_copied(way, tmp_path, RADIALD_TOKEN=token)), page.pixels())
