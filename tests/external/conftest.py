import psutil
import pytest

from playground.external.adapter import ExternalAdapter
from playground.external.reference import Reference
from playground.external.runner import Runner
from playground.models import register


@pytest.fixture(autouse=True)
def no_process_is_left():
    before = set(psutil.Process().children(recursive=True))
    yield
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.fixture
def folder(tmp_path):
    """As a student keeps it."""
    (folder := tmp_path / "作业 1").mkdir()
    (folder / "algorithms.py").write_text("def distance(a, b):\n    return sum((a - b) ** 2)\n")
    for name in ("random", "playground"):
        (folder / f"{name}.py").write_text("raise RuntimeError('an old exercise')")
    return folder


@pytest.fixture
def load(folder):
    """Registers the model in a piece of code, or at a reference."""
    runners = []

    def loaded(code=None, at=None, seconds=30):
        if code:
            (at := folder / f"homework{len(runners)}.py").write_text(code, encoding="utf-8")
        runners.append(Runner(Reference.parse(str(at)), seconds))
        register(adapter := ExternalAdapter(runners[-1].reference, runners[-1]))
        return adapter

    yield loaded
    for runner in runners:
        runner.close()
        runner.join()
