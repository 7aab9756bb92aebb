"""What a plain launch leaves unimported."""

from pkgutil import resolve_name

import pytest

from playground.core.loading import Later
from playground.models import ADAPTERS, BUILT_IN
from tests.cli.test_command import run

UNTIL_NEEDED = {
    "matplotlib", "openpyxl", "pandas", "PIL", "psutil", "scipy", "sklearn", "ziamath",
    "playground.render.export", "playground.ui.dialogs.importing", "playground.ui.dialogs.lesson_editor",
    "algorithms.textbook", "playground.explain.steps.recording", "playground.external.verdict",
    "playground.tables.guessing", "playground.tables.importing", "playground.tables.reading",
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


def named_code(adapter):
    fields = (field for view in adapter.views for field in vars(view).values())
    return [adapter.rubric, *(field.name for field in fields if isinstance(field, Later))]


@pytest.mark.slow
def test_the_first_boundary_waits_for_no_other_view_nor_any_dialog_importer_or_exporter(tmp_path):
    imported = set(run(code=LISTING, QT_QPA_PLATFORM="offscreen", XDG_DATA_HOME=str(tmp_path)).stdout.split())
    assert "playground.ui.window" in imported
    assert not imported & UNTIL_NEEDED
    named = [name for adapter in map(ADAPTERS.get, BUILT_IN) for name in named_code(adapter)]
    opened = ADAPTERS["svm"].views[0].contents.name
    assert not imported & {name.partition(":")[0] for name in named if name != opened}


@pytest.mark.parametrize("model", BUILT_IN)
def test_code_that_is_imported_by_name_exists_and_is_the_models_own_or_shared(model):
    """The import contracts cannot see these names."""
    for name in named_code(ADAPTERS[model]):
        assert name.startswith((f"playground.models.{model}.", "playground.explain."))
        assert resolve_name(name)


@pytest.mark.slow
def test_pyqtgraph_does_not_make_pyside_build_every_class():
    code = """
import playground.ui.window
from PySide6 import QtWidgets
print("QWizard" in vars(QtWidgets), "QWizard" in dir(QtWidgets))
"""
    assert run(code=code).stdout.split() == ["False", "True"]
