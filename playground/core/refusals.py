"""The models' refusals, in the user's words."""

from algorithms.errors import Refusal


def sentence_for(refusal: Refusal) -> str:
    text = " ".join(str(refusal).split())
    return text[:1].upper() + text[1:] + "."
