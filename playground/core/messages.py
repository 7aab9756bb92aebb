"""The message catalogue. Every sentence that a user reads goes through here, whole.

A template is a string literal with named fields, so that a translator can reorder them. Modules
translate their constants on import: the language is chosen before the rest of the app is imported.
"""

import gettext
import io
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from playground.core.assets import ASSETS

LOCALES = ASSETS / "locale"
ENGLISH = "en"
HAN = "[\u4e00-\u9fff]"

_catalogue = gettext.NullTranslations()
_language = ENGLISH


def catalogue_path(code: str) -> Path:
    return LOCALES / code / "boundary_lab.po"


def languages() -> list[str]:
    """The available language codes: English, and every folder that holds a catalogue."""
    return [ENGLISH, *sorted(path.parent.name for path in LOCALES.glob(f"*/{catalogue_path('').name}"))]


def best_language(preferred: Iterable[str]) -> str:
    """The first available language among locale names such as zh-Hans-CN or zh_CN.UTF-8, or else English."""
    offered = {code.lower(): code for code in languages()}
    for name in preferred:
        main, *rest = re.split(r"[-_.@]", name.lower())
        for code in (*(f"{main}_{part}" for part in rest), main):
            if code in offered:
                return offered[code]
    return ENGLISH


def catalogue_of(code: str) -> gettext.NullTranslations:
    if code == ENGLISH:
        return gettext.NullTranslations()
    import polib  # type: ignore[import-untyped]

    compiled = polib.pofile(str(catalogue_path(code)), encoding="utf-8").to_binary()
    return gettext.GNUTranslations(io.BytesIO(compiled))


def choose_language(*preferred: str) -> None:
    code = best_language(preferred)
    use_catalogue(catalogue_of(code), code)


def use_catalogue(catalogue: gettext.NullTranslations, code: str = ENGLISH) -> None:
    global _catalogue, _language
    _catalogue, _language = catalogue, code


def language() -> str:
    """The code of the language in use, such as en or zh."""
    return _language


def tr(template: str, /, **values: object) -> str:
    """Translate a template and fill its fields. With no values, they are left for `text.spans` to fill."""
    text = _catalogue.gettext(template)
    return _filled(text, values) if values else text


def in_english(template: str) -> str:
    """The template that `tr` turned into this one, for output that programs read."""
    return next(
        (key for key, text in getattr(_catalogue, "_catalog", {}).items() if text == template), template
    )


def trn(singular: str, plural: str, n: int, /, **values: object) -> str:
    """Translate with the plural form for `n`, which the template may quote as {n} or {n:,}."""
    return _filled(plural_template(singular, plural, n), {"n": n, **values})


def plural_template(singular: str, plural: str, n: int, /) -> str:
    """As `trn`, with the fields left for `text.spans` to fill."""
    return _catalogue.ngettext(singular, plural, int(n))


def trc(context: str, text: str, /) -> str:
    """Translate a word that needs a context, such as Point the tool and Point the column."""
    return _catalogue.pgettext(context, text)


def _filled(template: str, values: Mapping[str, object]) -> str:
    """Fill the fields. Chinese puts spaces round a Latin value such as C; drop them round a Chinese one."""
    if _language != ENGLISH:
        for name, value in values.items():
            if isinstance(value, str) and re.match(HAN, value[:1]):
                template = re.sub(rf"(?<={HAN}) (?=\{{{name}\}})", "", template)
            if isinstance(value, str) and re.match(HAN, value[-1:]):
                template = re.sub(rf"(?<=\{{{name}\}}) (?={HAN})", "", template)
    return template.format(**values)
