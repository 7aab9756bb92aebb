"""Every catalogue against the source. `python -m tests.messages.update` brings them up to date."""

import re
from string import Formatter

import polib
import pytest

from playground.core.messages import catalogue_path, languages
from tests.messages.update import key_of, source_entries, updated


@pytest.fixture(scope="module", params=languages()[1:])
def catalogue(request):
    return polib.pofile(str(catalogue_path(request.param)))


def translations(entry):
    return list(entry.msgstr_plural.values()) or [entry.msgstr]


def skeleton(text):
    """What a translation must keep."""
    formulas = re.findall(r"\$[^$]+\$", text)
    words = re.sub(r"\$[^$]+\$", "", text)
    return {
        "fields": {field[1:] for field in Formatter().parse(words) if field[1] is not None},
        "formulas": sorted(formulas),
        "bold": words.count("**"),
        "argparse's fields": sorted(re.findall(r"%(?:\(\w+\))?[sr]\b", words)),
        "file patterns": re.findall(r"\((?:\*[^)]*|\{patterns\}|\{files\})\)", words),
        "mnemonics": len(re.findall(r"&\w", words)),
    }


def test_no_translation_is_missing_obsolete_or_fuzzy(catalogue):
    wanted, present = source_entries().keys(), {key_of(entry) for entry in catalogue}
    assert wanted - present == set() and present - wanted == set(), "run python -m tests.messages.update"
    assert [entry.msgid for entry in catalogue if not entry.translated()] == []


def test_translations_keep_fields_formulas_and_emphasis(catalogue):
    faults = [
        (entry.msgid, text)
        for entry in catalogue
        for text in translations(entry)
        if skeleton(text) not in map(skeleton, filter(None, (entry.msgid, entry.msgid_plural)))
    ]
    assert faults == []


@pytest.mark.parametrize("wrong", ["**{n}** $x$", "**{m:,}** $x$", "{n:,} $x$", "**{n:,}** $y$"])
def test_a_changed_field_formula_or_emphasis_is_noticed(wrong):
    assert skeleton("$x$ 是 **{n:,}**") == skeleton("**{n:,}** is $x$") != skeleton(wrong)


def test_chinese_has_full_width_punctuation():
    texts = (text for entry in polib.pofile(str(catalogue_path("zh"))) for text in translations(entry))
    prose = (re.sub(r"\{\{.*?\}\}", "", text) for text in texts)  # less the syntax that it quotes
    assert [text for text in prose if re.search(r"[\u4e00-\u9fff][,.;?!]", text)] == []


def test_updating_keeps_translations_and_marks_reworded_ones():
    old = polib.POFile()
    old.metadata = {"Plural-Forms": "nplurals=1; plural=0;"}
    old.extend(
        polib.POEntry(msgid=a, msgstr=b) for a, b in [("Save", "存"), ("Add a point", "加"), ("Up", "上")]
    )
    entries = [polib.POEntry(msgid=text) for text in ("Save", "Add one point", "Kernel")]
    new = updated(old, {key_of(entry): entry for entry in entries})
    assert [(entry.msgstr, entry.fuzzy) for entry in new] == [("存", False), ("加", True), ("", False)]
