"""The man page keeps up with the program."""

import re
from pathlib import Path

MAN_PAGE = Path(__file__).resolve().parents[2] / "deploy/radiald.1.in"


def flags_in(text):
    return set(re.findall(r"(?<![\w-])(?:--[a-z][a-z-]+|-[a-zA-Z]\b)", text))


def tags_in(section):
    """The lines that head the entries of a section."""
    text = MAN_PAGE.read_text().split(f".SH {section}\n")[1].split("\n.SH ")[0]
    return " ".join(re.findall(r"^\.TP\n\.\w+ (.*)", text, re.MULTILINE)).replace(r"\-", "-")


def test_the_man_page_has_an_entry_for_each_flag_of_help_and_no_other(radiald):
    helps = [radiald(*command, "--help").stdout for command in ([], ["render"], ["health"])]
    flags = flags_in(b"\n".join(helps).decode())
    assert "--listen" in flags
    assert flags_in(tags_in("OPTIONS")) == flags
