from argparse import Namespace

import pytest

from playground.cli.plane import with_plane_flags
from playground.core.errors import UserError
from playground.engine.documents import blank_document


def test_show_and_hide_take_repeated_lists():
    blank = blank_document()
    flags = Namespace(show=["grid, numbers", "slack"], hide=["regions"], positive=None)
    assert with_plane_flags(blank, flags).layers ^ blank.layers == {"grid", "numbers", "slack", "regions"}
    with pytest.raises(UserError, match="both"):
        with_plane_flags(blank, Namespace(show=["grid"], hide=["grid"], positive=None))
