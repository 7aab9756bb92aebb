"""What a plain launch leaves unimported."""

import pytest

from tests.cli.test_command import run

UNTIL_NEEDED = {
    "matplotlib", "openpyxl", "pandas", "PIL", "psutil", "scipy", "sklearn", "ziamath",
    "playground.render.export", "playground.ui.dialogs.importing", "playground.ui.dialogs.lesson_editor",
}  # fmt: skip
LISTING = """
from playground.ui import application

def list_modules(window):
    def once_drawn(result):
        if result:
            print(*sys.modules, flush=True)
            application.os._exit(0)

    window.store.watch(lambda: window.store.result, once_drawn)

run_window = application.run_window
application.run_window = lambda opening: run_window(opening, list_modules)
main([])
"""


@pytest.mark.slow
def test_the_first_boundary_waits_for_no_dialog_exporter_or_formula_setter(tmp_path):
    imported = set(run(code=LISTING, QT_QPA_PLATFORM="offscreen", XDG_DATA_HOME=str(tmp_path)).stdout.split())
    assert "playground.ui.window" in imported
    assert not imported & UNTIL_NEEDED
