"""The man page that the build makes agrees with the program's help."""

import gzip
import re

import pytest


@pytest.fixture
def tags_in(program):
    """The lines that head the entries of a section, without their markup."""
    path = program.with_name("radiald.1.gz")
    if not path.exists():
        pytest.skip(f"there is no {path}")
    page = gzip.decompress(path.read_bytes()).decode()

    def tags(section):
        text = page.split(f".SH {section}\n")[1].split("\n.SH ")[0]
        lines = re.findall(r"^\.TP\n(?:\.\w+ )?(.*)", text, re.MULTILINE)
        return [re.sub(r"\\f[BIR]|\\", "", line) for line in lines]

    return tags


def flags_in(text):
    return set(re.findall(r"(?<![\w-])(?:--[a-z][a-z-]+|-[a-zA-Z]\b)", text))


def test_the_man_page_has_an_entry_for_each_flag_of_help_and_no_other(radiald, tags_in):
    commands = "serve render inspect sign health".split()
    helps = [radiald(command, "--help").stdout for command in commands]
    flags = flags_in(b"\n".join(helps).decode())
    assert "--listen" in flags
    assert flags_in(" ".join(tags_in("OPTIONS"))) == flags


def test_the_man_page_has_an_entry_for_each_parameter_with_its_forms(radiald, tags_in):
    entries = re.findall(r"^  (\w+=\S+)", radiald("render", "--help").stdout.decode(), re.MULTILINE)
    assert "width=N" in entries
    assert tags_in("PARAMETERS") == entries
