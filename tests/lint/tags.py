"""Fails where two files define a struct, union, enum or class with the same tag.

    python3 tests/lint/tags.py ROOT
"""

import re
import sys
from pathlib import Path
from typing import Iterator

from layers import sources

DEFINITION = re.compile(r"\b(?:struct|union|enum|class)\s+(\w+)\s*(?::[\w\s]+)?\{")
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)


def findings(root: Path) -> Iterator[str]:
    homes: dict[str, list[str]] = {}
    for source in sources(root):
        for tag in set(DEFINITION.findall(COMMENT.sub("", (root / source).read_text("utf-8")))):
            homes.setdefault(tag, []).append(str(source))
    for tag, files in sorted(homes.items()):
        if len(files) > 1:
            yield f"the tag '{tag}' has several meanings: {', '.join(files)}"


if __name__ == "__main__":
    sys.exit("\n".join(findings(Path(sys.argv[1]))) or None)
