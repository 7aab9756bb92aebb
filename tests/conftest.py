import logging
import os
import random
import sys

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("MPLBACKEND", "Agg")
os.environ["BOUNDARY_LAB_LANGUAGE"] = "en"
if sys.platform == "win32":  # where the offscreen platform does not look for the system's fonts
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))

import pytest

from tests.planted import PlantedBug, PlantedExit

# These start processes, go through every lesson or view, or need large inputs.
SLOW = (
    "tests/boundary_lab/", "tests/cli/", "tests/external/", "tests/messages/test_languages.py",
    "tests/lessons/test_course.py", "tests/lessons/test_giving_away.py", "tests/lessons/test_knn_claims.py",
    "tests/lessons/test_lesson_files.py", "tests/models/test_contract.py", "tests/ui/test_life_cycle.py",
    "tests/explain/worked/test_worked_output.py", "tests/models/svm/test_awkward_data.py",
    "tests/messages/test_catalogue.py::test_in_a_pseudo_language", "tests/models/test_awkward_claims.py",
    "tests/tables/test_bulk.py::test_the_quick_way", "tests/tables/test_formats.py::test_limits_on_points",
    "tests/render/test_film.py", "tests/files/test_saved.py::test_any_damage",
    "tests/lessons/test_practice.py",
    "tests/lessons/test_tree_claims.py", "tests/explain/quality/test_cross_validation.py::test_a_click_sets",
)  # fmt: skip


def pytest_itemcollected(item):
    if "launch" in item.fixturenames or item.nodeid.startswith(SLOW):
        item.add_marker("slow")


@pytest.fixture(scope="session")
def qapp_cls():
    from playground.render.startup import Application

    return Application


@pytest.fixture(autouse=True)
def no_unexpected_errors(caplog):
    """The app turns any exception into a message, which must not hide a fault from the tests."""
    caplog.set_level(logging.DEBUG, logger="playground")
    yield
    records = [*caplog.get_records("setup"), *caplog.get_records("call"), *caplog.records]
    for record in records:
        if record.name == "playground" and not isinstance(record.exc_info[1], PlantedBug | PlantedExit):
            raise record.exc_info[1]


@pytest.fixture(autouse=True)
def same_practice_problems():
    random.seed(0)


@pytest.fixture(autouse=True)
def forget_own_models():
    from playground.models import ADAPTERS, BUILT_IN, unregister

    yield
    for name in set(ADAPTERS) - set(BUILT_IN):
        unregister(name)


@pytest.fixture
def launch(qtbot, tmp_path):
    """Opens the real window on a document, and closes it after the test."""
    from playground.engine.documents import opening_example
    from tests.driver import Driver

    drivers = []

    def open_on(document=None, **options):
        drivers.append(Driver(document or opening_example(), tmp_path / "home", **options))
        return drivers[-1]

    yield open_on
    for driver in drivers:
        driver.close()


@pytest.fixture
def app(launch):
    return launch().settle()
