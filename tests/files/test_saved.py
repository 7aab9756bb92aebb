import contextlib
import errno
import json
import math
import os
import random
from dataclasses import replace

import numpy as np
import pytest

from algorithms.errors import OutOfRangeError
from playground.core import features
from playground.core.errors import UserError
from playground.core.notes import Note
from playground.core.projection import ColumnPair
from playground.core.writing import write_atomically
from playground.engine import documents
from playground.files.saved import encode_document, load_document, save_document
from playground.render.export import as_image
from playground.render.options import FigureOptions
from playground.render.scene import Scene
from tests.documents import fit_of, generated
from tests.samples import ROOT

VERSION_1 = ROOT / "tests/files/samples/version-1.blab"
VERSION_2 = ROOT / "tests/files/samples/version-2.blab"


def with_everything():
    values = np.random.default_rng(0).normal(size=(12, 3)) + np.arange(12)[:, None] % 3
    values[4, 2] = np.nan
    dataset = features.from_features(values, np.arange(12) % 3, ("-1", "猫", "a<b"), "pqr", ColumnPair(0, 1))
    dataset = features.on_components(dataset).adding(np.array([[0.1, 1 / 3]]), 2)
    document = documents.with_standardize(documents.with_dataset(generated(), dataset), True)
    document = document.with_test_percent(30).with_layer("slack", True).with_layer("confidence", False)
    document = replace(document, pinned=document.with_model("tree").spec(), pair=(2, 0), probe=(0.5, -0.25))
    document = documents.comparing_models(document.with_params({"C": math.inf, "gamma": 0.1 + 0.2}))
    document = replace(document, open_view="confusion", active=2).with_params(
        {"max_samples": 0.5, "max_depth": 3}
    )
    document = replace(document, dataset=document.dataset.without(1), selection=frozenset({3, 5}))
    notes = (
        Note("text", ((0.0, 0.5),), "$w$ 间隔"),
        Note("arrow", ((0.0, 0.0), (1.0, 0.5))),
        Note("pen", ((0.0, 0.0), (0.5, 0.1), (1.0, 0.0))),
    )
    document = replace(document, dataset=replace(document.dataset, positive=0), notes=notes)
    return document.with_options("confusion", {"cell": (0.0, 1.0), "points": "test"})


def holds(now, then):
    """Whether every field of an older file is still there, with its value."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def as_json(document):
    return json.loads(json.dumps(encode_document(document)))


@pytest.mark.parametrize("make", [with_everything, generated, documents.blank_document])
def test_a_saved_file_gives_the_same_picture(qapp, tmp_path, make):
    before, options = make(), FigureOptions(600, 400)
    save_document(before, tmp_path / "work.blab")
    after = load_document(tmp_path / "work.blab")
    assert replace(after, dataset=before.dataset, pinned=before.pinned) == before
    assert np.array_equal(after.dataset.points, before.dataset.points) and as_json(after) == as_json(before)
    assert as_image(Scene(after).plane(options), options) == as_image(Scene(before).plane(options), options)


def test_the_frozen_version_1_sample_opens_whole():
    document = load_document(VERSION_1)
    assert holds(
        {"format": "Boundary Lab", "version": 1, **as_json(document)}, json.loads(VERSION_1.read_bytes())
    )
    ids, is_test = document.dataset.ids, document.dataset.is_test
    assert [*ids[~is_test], *ids[is_test]] == list(range(1, len(ids) + 1))
    assert "best" not in document.layers
    assert document.dataset.classes == {0: "-1", 1: "猫", 2: "a<b"}
    assert document.dataset.points[-1].tolist() == [0.1, 1 / 3] and document.dataset.is_test.sum() == 3
    assert document.panes[0].params["C"] == math.inf and document.pane.params["max_samples"] == 0.5
    assert fit_of(replace(document, active=1)).train_accuracy == 1


def test_the_frozen_version_2_sample_opens_whole():
    document = load_document(VERSION_2)
    assert holds(
        {"format": "Boundary Lab", "version": 2, **as_json(document)}, json.loads(VERSION_2.read_bytes())
    )
    assert [note.text for note in document.notes] == ["$w$ 间隔", "", ""] and document.selection == {3, 5}
    assert document.dataset.positive == 0 and document.dataset.ids.max() > len(document.dataset)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 99', "newer Boundary Lab"),
        ('"Boundary Lab"', '"Other"', "not a Boundary Lab file"),
        ('"view":', '"vue":', "“view” is missing"),
        ('"n_neighbors": 5', '"n_neighbors": 0', "n_neighbors must be"),
        ("[0.1, 0.3333333333333333]", "[0.1, NaN]", "lacks a coordinate"),
        ("[0.1, 0.3333333333333333]", "[0.1]", "must hold 2 numbers"),
        ("\n}", "", "cut short"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, old, new, cause):
    (tmp_path / "bad.blab").write_text(VERSION_1.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(UserError, match=cause):
        load_document(tmp_path / "bad.blab")


def test_any_damage_gives_a_message_or_a_document_that_can_be_drawn(qapp, tmp_path):
    chance, refused = random.Random(0), 0
    for _ in range(400):
        holder = content = json.loads(chance.choice([VERSION_1, VERSION_2]).read_bytes())
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key]) or chance.random() < 0.2:
                break
            holder = holder[key]
        holder[key] = chance.choice([None, -1, 10**400, 1e300, "x", [], {}, [[]], [{}], True, 0.5, math.nan])
        (tmp_path / "bad.blab").write_text(json.dumps(content))
        try:
            document = load_document(tmp_path / "bad.blab")
        except UserError:
            refused += 1
        else:
            save_document(document, tmp_path / "again.blab")
            with contextlib.suppress(OutOfRangeError):  # a view far beyond the data is refused in words
                assert Scene(document).plane(FigureOptions(100, 100)).charts
    assert refused > 240


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "old").write_text("precious")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="no space left"):
        write_atomically(tmp_path / "old", b"new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old", "precious")]


def test_other_failed_writes_say_why(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="no folder"):
        write_atomically(tmp_path / "missing" / "file", b"")
    with pytest.raises(UserError, match="a folder"):
        write_atomically(tmp_path, b"")

    def forbidden(*_):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    monkeypatch.setattr(type(tmp_path), "open", forbidden)  # the tests may run as root, whom nothing stops
    with pytest.raises(UserError, match="permission denied"):
        write_atomically(tmp_path / "file", b"")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes, and links need a privilege")
def test_a_write_keeps_links_and_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_atomically(tmp_path / "link", b"new")
    assert (tmp_path / "real").read_bytes() == b"new" and (tmp_path / "real").stat().st_mode & 0o777 == 0o600
