"""“Can you beat it?”: the view in which users build a model by hand, and see it scored beside the fitted one.

What they build is one option of the view, named in `View.work`, so it is undone and saved. Grips, clicks,
typed boxes and buttons all edit it through a `Change`.
"""

import re
import unicodedata
from fractions import Fraction

from playground.core.errors import UserError
from playground.core.geometry import FARTHEST
from playground.core.messages import tr
from playground.core.params import Value

BY_HAND = "beat"  # the view's name, in every model that has one
ONE_NUMBER = tr("Type one number, such as 0.5 or −1/3.")
_NUMBER = re.compile(r"[-+]?(\d{1,30}/0*[1-9]\d{0,30}|(\d{1,30}\.?\d{0,30}|\.\d{1,30})(e[-+]?\d{1,3})?)")


def typed_numbers(typed: Value, count: int, refusal: str) -> tuple[float, ...]:
    """Such as “0.5” or “(1/2, −3)”."""
    text = unicodedata.normalize("NFKC", str(typed)).lower().replace("−", "-").replace("⁄", "/")
    parts = re.findall(r"[^\s,;、()\[\]]+", text)
    if len(parts) != count or not all(_NUMBER.fullmatch(p) and abs(Fraction(p)) < FARTHEST for p in parts):
        raise UserError(refusal)
    return tuple(float(Fraction(part)) for part in parts)
