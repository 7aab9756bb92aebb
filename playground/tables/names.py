"""What a column's name says about it."""

import re
from collections.abc import Iterable

_LABEL_WORDS = {
    *("class", "label", "target", "species", "category", "outcome", "diagnosis", "variety", "survived"),
    *("classes", "labels", "klasse", "classe", "clase", "类别", "分类", "标签", "标记", "类"),
}
_GROUP_WORDS = {"group", "cluster", "type", "kind", "result", "response", "类型", "种类", "结果"}
_OUTCOME_WORDS = {
    *("purchased", "bought", "clicked", "churn", "churned", "attrition", "exited", "left", "admit"),
    *("admitted", "approved", "passed", "spam", "fraud", "died", "survival", "malignant", "好瓜"),
    *("purchase", "buy", "click", "default", "defaulted", "pass"),
}
_TRAIT_WORDS = {"sex", "gender", "age", "year", "month", "day", "性别", "年龄", "年份"}
_SEXES = ({"m", "f"}, {"male", "female"}, {"man", "woman"}, {"男", "女"})
_ID_WORDS = {"id", "uuid", "idx", "rowid", "rownames", "rownum", "unnamed", "编号", "序号", "学号"}
_ID_NAMES = {"#", "index", "row", "row number", "row no", "row names", "row index", "no", "nr", "serial"}
_COUNTER_WORDS = {"no", "nr", "n", "num", "number", "sample", "subject", "case", "obs", "record", "code"}
_PREDICTION_WORDS = {"predicted", "prediction", "pred"}
_UNITS = re.compile(
    r"[(\[].*[)\]]|in \w+|[-–—%°$€£]|°[CFK]|[kcmµμn]?(m|g|s|l|v|w|hz|pa|mol)[23²³]?(/\w+)?"
    r"|units?|unitless|none|inch(es)?|in|ft|lbs?|oz|sec|min|h|hours?|days?|years?|yrs?|deg|degrees"
    r"|usd|eur|a\.?u\.?|ppm|count|text|string|float|int|integer|real|numeric|continuous|discrete",
    re.IGNORECASE,
)


def words(name: str) -> list[str]:
    """Split a name into lower-case words: “PassengerId” and “passenger_id” both give passenger, id."""
    return re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def label_strength(name: str) -> int:
    """3 for “class”, 2 for “wine class”, 1 for “group”, and 0 for a name that does not suggest a label."""
    found = words(name)
    if _LABEL_WORDS.intersection(found):
        return 3 if len(found) == 1 else 2
    return 1 if _GROUP_WORDS.intersection(found) else 0


def names_an_outcome(name: str) -> bool:
    """Whether the name of a two-valued column suggests an outcome to predict."""
    return bool(_OUTCOME_WORDS.intersection(words(name)[-1:])) or name.startswith("是否")


def names_a_trait(name: str) -> bool:
    """Whether the name suggests an attribute that has few values but is seldom the label."""
    return bool(_TRAIT_WORDS.intersection(words(name)[-1:]))


def are_sexes(values: Iterable[str]) -> bool:
    return {value.lower() for value in values} - {""} in _SEXES


def names_an_id(name: str) -> bool:
    found = words(name)
    return " ".join(found) in _ID_NAMES or bool(_ID_WORDS.intersection(found[:1] + found[-1:]))


def may_name_a_counter(name: str) -> bool:
    return bool(_COUNTER_WORDS.intersection(words(name)[-1:]))


def names_a_coordinate(name: str) -> bool:
    return bool(re.fullmatch(r"([xy]|feature)[ _]?[\d₁₂]*", name, re.IGNORECASE))


def names_a_prediction(name: str) -> bool:
    return bool(_PREDICTION_WORDS.intersection(words(name)))


def names_a_split(name: str) -> bool:
    return bool({"split", "set", "subset", "partition"}.intersection(words(name)))


def is_unit(cell: str) -> bool:
    return bool(_UNITS.fullmatch(cell))
