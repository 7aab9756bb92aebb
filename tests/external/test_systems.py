"""What differs in the zip, on macOS and on Windows, as far as any system can play the part."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import boundary_lab
from boundary_lab import process
from playground.external.host import memory
from tests.documents import fit_of, generated
from tests.external.homework import model

LAUNCH = Path(__file__).parents[2] / "packaging" / "launch.py"


def test_the_built_program_becomes_a_worker_before_it_reads_its_flags(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["boundary-lab", "--multiprocessing-fork"])
    monkeypatch.setattr("multiprocessing.freeze_support", lambda: sys.exit("worked"))
    with pytest.raises(SystemExit, match="worked"):
        runpy.run_path(str(LAUNCH), run_name="__main__")


def test_a_model_can_spawn_workers_for_its_own_functions(load):
    fitting = "with multiprocessing.get_context('spawn').Pool(1) as pool: self.cut, = pool.map(middle, [X])"
    more = "import multiprocessing\ndef middle(X): return np.median(X[:, 0])"
    fit = fit_of(generated(size=20, model=load(model(fitting, "return X[:, 0] > self.cut", more)).name))
    assert fit.predictions.sum() == 10


@pytest.mark.parametrize(("status", "expected"), [(0, 3000), (-1, 100)])
def test_compressed_memory_counts_on_macos(monkeypatch, status, expected):
    def proc_pid_rusage(pid, flavour, usage):
        assert (pid, flavour) == (7, 0)
        fields = memoryview(usage).cast("B")[16:].cast("Q")  # after the UUID
        fields[6], fields[7] = 100, 3000  # ri_resident_size, ri_phys_footprint
        return status

    monkeypatch.setattr(memory, "COMPRESSES", True)
    monkeypatch.setattr(memory, "_libproc", lambda: SimpleNamespace(proc_pid_rusage=proc_pid_rusage))
    assert memory.memory_of(SimpleNamespace(pid=7, memory_info=lambda: SimpleNamespace(rss=100))) == expected


def test_the_window_is_no_descendant_where_a_restart_ends_those(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(process, "ENDS_DESCENDANTS", True)
    before = set(psutil.Process().children(recursive=True))
    window = boundary_lab.show([[0, 0], [1, 1]], [3, 4])
    try:
        for child in set(psutil.Process().children(recursive=True)) - before:
            child.kill()  # as a kernel does
        assert not window.wait(0.5)
    finally:
        window.close()
    assert not window.is_open and window.points()[1].tolist() == [3, 4]
    with pytest.raises(ValueError, match="svn"):
        boundary_lab.show([[0, 0], [1, 1]], [3, 4], "svn")
