"""A number as a student types it, whose digits say how exact it claims to be."""

import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

SAME = 1e-6  # the relative tolerance between two fits of one problem
LONGEST = 40  # characters
_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]{1,2})?"
_TERM = re.compile(rf"([-+]?)(?=.)({_DECIMAL})?(?:[*×·]?√({_DECIMAL})(?:÷({_DECIMAL}))?)?")
_SPELLINGS = {
    "−": "-",
    "–": "-",
    "。": ".",
    "⁄": "/",
    "sqrt": "√",
    "根号": "√",
}  # a Chinese keyboard types 。 for the point


@dataclass(frozen=True)
class TypedNumber:
    value: float
    digits: int = 0  # the significant ones of a decimal; 0 for a fraction or a root, which is exact
    unit: float = 0.0  # of its last digit

    @classmethod
    def read(cls, text: str) -> "TypedNumber | None":
        """From 0.67, 0,67, 2/3 or b = 2/√5. None for the rest, such as the ambiguous 1,000 and 1 1/2."""
        text = re.sub(r"^\s*[^\s=＝≈]*\s*[=＝≈]", "", text)
        if len(text) > LONGEST or re.search(r"\d\s+\d|\d[¼-¾⅐-⅞]|[²³¹⁰-⁹]|[1-9]\d*[,，]\d{3}(?!\d)", text):
            return None
        plain = "".join(unicodedata.normalize("NFKC", text).lower().split()).removesuffix("%")
        for spelling, meant in {**_SPELLINGS, ",": "."}.items():
            plain = plain.replace(spelling, meant)
        if re.fullmatch(f"[-+]?{_DECIMAL}", plain):
            _, digits, exponent = Decimal(plain).as_tuple()
            return cls(float(plain), len(digits), 10.0 ** int(exponent))
        values, plain = [], re.sub(rf"√\(({_DECIMAL})/({_DECIMAL})\)", r"√\1÷\2", plain)
        for part in re.sub(rf"√\(({_DECIMAL})\)", r"√\1", plain).split("/", 1):
            if not (term := _TERM.fullmatch(re.sub(r"^\((.*)\)$", r"\1", part))) or not float(term[4] or 1):
                return None
            root = math.sqrt(float(term[3] or 1) / float(term[4] or 1))
            values.append(float(term[1] + (term[2] or "1")) * root)
        return None if 0 in values[1:] else cls(values[0] / math.prod(values[1:]))

    def is_rounding_of(self, value: float) -> bool:
        """A half may go either way."""
        return abs(self.value - value) <= self.unit / 2 * (1 + SAME)

    def means(self, value: float, tolerance: float = 0.0) -> bool:
        """Whether it is within the tolerance, or right to its own digits and has at least two."""
        close = math.isclose(self.value, value, rel_tol=SAME, abs_tol=tolerance + 1e-12)
        return close or (self.digits >= 2 and self.is_rounding_of(value))
