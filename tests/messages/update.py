"""Brings the catalogues up to date with the source: python -m tests.messages.update [NEW_CODE]

A reworded sentence keeps its old translation, marked fuzzy for a translator to look at.
"""

import sys
from difflib import get_close_matches

import polib

from playground.core.messages import catalogue_path, languages
from tests.messages.templates import uses

HEADER = {
    "Project-Id-Version": "Boundary Lab",
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
    "Plural-Forms": "nplurals=2; plural=(n != 1);",
}


def key_of(entry):
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def source_entries():
    """Untranslated, in the source's order, each with the files that use it."""
    entries = {}
    for use in sorted(uses(), key=lambda use: (use.file, use.line)):
        context, texts = (use.texts[0], use.texts[1:]) if use.function == "trc" else (None, use.texts)
        entry = polib.POEntry(msgctxt=context, msgid=texts[0], msgid_plural="".join(texts[1:]))
        entry = entries.setdefault(key_of(entry), entry)
        if (use.file, "") not in entry.occurrences:
            entry.occurrences.append((use.file, ""))  # line numbers would change with every edit
    return entries


def plural_forms(catalogue):
    return int(catalogue.metadata["Plural-Forms"].split(";")[0].split("=")[1])


def updated(old, wanted):
    new = polib.POFile(wrapwidth=0)
    new.header, new.metadata = old.header, old.metadata
    known = {key_of(entry): entry for entry in old}
    dropped = {entry.msgid: entry for key, entry in known.items() if key not in wanted}
    for key, entry in wanted.items():
        if entry.msgid_plural:
            entry.msgstr_plural = dict.fromkeys(range(plural_forms(old)), "")
        alike = (dropped[text] for text in get_close_matches(entry.msgid, dropped, 3, 0.7))
        before = known.get(key) or next((e for e in alike if bool(e.msgid_plural) == bool(key[2])), None)
        if before:
            entry.msgstr, entry.tcomment = before.msgstr, before.tcomment
            entry.msgstr_plural = {form: before.msgstr_plural.get(form, "") for form in entry.msgstr_plural}
            entry.fuzzy = before.fuzzy or key not in known
        new.append(entry)
    return new


def update(code):
    path = catalogue_path(code)
    if path.exists():
        old = polib.pofile(str(path))
    else:
        old = polib.POFile()
        old.metadata = {**HEADER, "Language": code}
        path.parent.mkdir(parents=True, exist_ok=True)
    new = updated(old, source_entries())
    path.write_text(str(new), encoding="utf-8", newline="\n")
    print(f"{path}: {sum(not entry.translated() for entry in new)} of {len(new)} to translate or check")


if __name__ == "__main__":
    for code in sys.argv[1:] or languages()[1:]:
        update(code)
