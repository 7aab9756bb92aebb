"""The manual against the product: its links, its lists of names and its examples."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from playground.cli import main
from playground.core.assets import ASSETS
from playground.models import ADAPTERS, ALL_LAYERS, BUILT_IN

ROOT = Path(__file__).parent.parent
PAGES = {
    path: path.read_text("utf-8") for path in sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])
}
LINKS = [(page, link) for page, text in PAGES.items() for link in re.findall(r"\]\((?!http)(.+?)\)", text)]
COMMANDS = re.findall(
    r"^uv run .*?main\.py (.*--(?:export|report).*)$", "\n".join(PAGES.values()), re.MULTILINE
)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[ROOT / "docs" / page], re.DOTALL)


def unlisted(names, *pages):
    text = "".join(PAGES[ROOT / "docs" / page] for page in pages)
    return [name for name in names if not re.search(rf"[` ]{name}[` ]", "  ".join(re.findall("`.+?`", text)))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", PAGES[page], re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_leads_somewhere_and_every_page_and_picture_is_linked():
    reached = set()
    for page, link in LINKS:
        path, _, anchor = link.partition("#")
        target = (page.parent / path).resolve() if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {link}"
        reached.add(target)
    assert {*PAGES, *(ASSETS / "pictures").iterdir()} <= reached


def test_every_flag_layer_and_view_is_listed(capsys):
    with pytest.raises(SystemExit):
        main(["--help"])
    flags = set(re.findall(r"--[a-z-]+[a-z]", capsys.readouterr().out))
    assert (
        "--export" in flags and unlisted(flags, "reference/command-line.md", "reference/importing.md") == []
    )
    views = [view.name for model in BUILT_IN for view in ADAPTERS[model].views]
    assert unlisted([*ALL_LAYERS, *views], "views.md") == []


@pytest.mark.parametrize("model", BUILT_IN)
def test_every_field_of_the_report_is_listed(model, capsys):
    assert main(["--model", model, "--folds", "2", "--probe", "0,0", "--report"]) == 0
    assert unlisted(json.loads(capsys.readouterr().out), "reference/command-line.md") == []


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_runs_as_printed(command, qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ASSETS / "data", tmp_path / "assets" / "data")
    Path("points.csv").write_text("3,3,A\n4,3,A\n1,1,B\n")
    Path("class.csv").write_text("Name\nAda\nBo\n")
    Path("my_knn.py").write_text(*blocks("own-models.md", "python"))
    words = shlex.split(command)
    assert main(words) == 0
    if "--export" in words:
        assert Path(words[words.index("--export") + 1]).stat().st_size > 1000
    else:
        assert json.loads(capsys.readouterr().out)["train_accuracy"] > 0.5
