import pytest

from playground.external.host.problems import raised


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("(unicode error) 'utf-8' codec can't decode byte 0xbf in position 0", "encoding"),
        ("Non-UTF-8 code starting with '\\xbf' on line 3, but no encoding declared", "encoding"),
        ("(unicode error) 'unicodeescape' codec can't decode bytes in position 2-3", "raised"),
    ],
)
def test_every_pythons_words_for_a_file_that_is_not_utf_8(message, kind):
    assert raised(SyntaxError(message, ("a.py", 3, 1, "")), ["a.py"])["problem"] == kind
