import base64
import io

import nbformat
from nbclient import NotebookClient
from PIL import Image

from tests.boundary_lab.scripts import ROOT


def test_the_example_runs_in_a_jupyter_kernel(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    for name in ("XDG_DATA_HOME", "IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    notebook = nbformat.read(ROOT / "docs" / "examples" / "from-python.ipynb", as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": str(tmp_path)}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pictures = [base64.b64decode(output.data["image/png"]) for output in outputs if "data" in output]
    assert [Image.open(io.BytesIO(png)).size for png in pictures] == [(1920, 1080), (1280, 720)]
    assert outputs[-1].text.startswith("80 points")
    assert (tmp_path / "boundary.pdf").read_bytes().startswith(b"%PDF")
