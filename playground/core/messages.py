"""The message catalogue. Every sentence that a user reads goes through here, whole.

A template is a string literal with named fields, so that a translator can reorder them. Modules
translate their constants on import: the language is chosen before the rest of the app is imported.
"""

import gettext

from playground.core.assets import ASSETS

DOMAIN = "boundary_lab"

_catalogue = gettext.NullTranslations()
_language = "en"


def choose_language() -> None:
    """The system's language, or English where there is no catalogue for it."""
    use_catalogue(gettext.translation(DOMAIN, ASSETS / "locale", fallback=True))


def use_catalogue(catalogue: gettext.NullTranslations, code: str = "en") -> None:
    global _catalogue, _language
    _catalogue, _language = catalogue, code


def language() -> str:
    """The code of the language in use, such as en or zh."""
    return _language


def tr(template: str, /, **values: object) -> str:
    """With no values the fields stay as they are, for `text.spans` to fill."""
    text = _catalogue.gettext(template)
    return text.format(**values) if values else text


def trn(singular: str, plural: str, n: int, /, **values: object) -> str:
    """The form that suits a count, which the template may quote as {n} or {n:,}."""
    return plural_template(singular, plural, n).format(n=n, **values)


def plural_template(singular: str, plural: str, n: int, /) -> str:
    """As `trn`, with the fields left for `text.spans` to fill."""
    return _catalogue.ngettext(singular, plural, int(n))


def trc(context: str, text: str, /) -> str:
    """A word whose translation depends on where it stands, such as the tool Point and a point."""
    return _catalogue.pgettext(context, text)
