"""Which Reelgraph this is. Two checkouts may have one version number, so the code is summed too."""

import zlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

import cypher
import loader


@cache
def edition() -> str:
    """As in "0.1.0 (5b1e09c2)"."""
    checksum = 0
    for folder in (Path(file).parent for file in (cypher.__file__, loader.__file__, __file__)):
        for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.cypher")]):
            checksum = zlib.crc32(path.read_text("utf-8").encode(), checksum)
    return f"{version('reelgraph')} ({checksum:08x})"
