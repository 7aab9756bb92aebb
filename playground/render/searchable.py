"""Fixing a PDF's ToUnicode table, so that its text can be searched and copied.

Where characters share a glyph, Qt maps it to the first of them, which for 手 is the radical ⼿.
"""

import re
from collections.abc import Collection

from playground.render.fonts import glyph_runs

LOOK_ALIKES = "".join(map(chr, [*range(0xA1, 0x300), *range(0x2000, 0x2300), *range(0x2E80, 0x3400)]))
TABLE = re.compile(rb"beginbfrange\n[<>\[\]0-9A-Fa-f\s]*endbfrange")
ENTRY = re.compile(rb"(?m)^(<\w{4}> <\w{4}> )(.*)$")  # the first and last glyph, then their characters


def searchable(pdf: bytes, written: Collection[str]) -> bytes:
    """Map each glyph to the character that was written. Lengths do not change, so offsets stay valid."""
    meant = {_code(alike): _code(own) for alike, own in _look_alikes(written).items()}

    def mend_entry(entry: re.Match[bytes]) -> bytes:
        return entry[1] + re.sub(rb"<\w{4}>", lambda code: meant.get(code[0].upper(), code[0]), entry[2])

    return TABLE.sub(lambda table: ENTRY.sub(mend_entry, table[0]), pdf) if meant else pdf


def _look_alikes(written: Collection[str]) -> dict[str, str]:
    """Each character that was not written, but shares its glyph with one that was."""
    found: dict[str, str] = {}
    owners: dict[str, dict[int, str]] = {}
    for character in sorted(c for c in written if "\x7f" < c <= "\uffff"):
        for run in glyph_runs(character):
            face = run.rawFont()
            if face.familyName() not in owners:
                pairs = zip(face.glyphIndexesForString(LOOK_ALIKES), LOOK_ALIKES, strict=True)
                owners[face.familyName()] = {glyph: c for glyph, c in reversed(list(pairs)) if glyph}
            alike = owners[face.familyName()].get(run.glyphIndexes()[0])
            if alike and alike not in written:
                found[alike] = character
    return found


def _code(character: str) -> bytes:
    return b"<%04X>" % ord(character)
