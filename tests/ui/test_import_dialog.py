from openpyxl import Workbook
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from playground.ui.dialogs.importing import ImportDialog
from tests.tables.helpers import SAMPLES

MELONS = "密度,含糖率,好瓜\n0.69,0.46,是\n0.77,0.37,是\n0.24,0.26,否\n0.34,0.09,否\n".encode("gbk")


def opened(app, path):
    app.key("Ctrl+O")
    app.choose_file(path)
    return app.dialog(ImportDialog)


def heading(dialog):
    return dialog.preview.horizontalHeaderItem(0).text()


def test_the_guess_and_runners_up_are_named_until_a_label_is_chosen(app):
    dialog = opened(app, SAMPLES / "text_first_binary_last.csv")
    note = "the label is “Bought”; the runner-up is “Gender”"
    assert dialog.label_column.currentText() == "Bought" and note in dialog.summary.text()
    app.pick(dialog.x_column, "Client ID")
    assert note in dialog.summary.text()
    app.pick(dialog.label_column, "Gender")
    assert "Guessed" not in dialog.summary.text()
    app.push("Import", dialog)
    assert app.dataset.classes == {0: "Female", 1: "Male"}


def test_the_preview_shows_each_encoding_that_is_picked(app, tmp_path):
    (tmp_path / "melons.csv").write_bytes(MELONS)
    dialog = opened(app, tmp_path / "melons.csv")
    assert "gb18030 for Chinese" in dialog.problem.text() and not dialog.confirm.isEnabled()
    app.pick(dialog.encoding, "windows-1252")
    assert heading(dialog) == "ÃÜ¶È"
    app.pick(dialog.encoding, "gb18030")
    assert (heading(dialog), dialog.preview.item(0, 2).text()) == ("密度", "是")
    app.pick(dialog.encoding, "utf-8")
    assert dialog.preview.rowCount() == 0 and not dialog.confirm.isEnabled()


def test_a_typed_encoding_is_previewed_before_it_is_imported(app, tmp_path):
    (tmp_path / "melons.csv").write_bytes(MELONS)
    dialog = opened(app, tmp_path / "melons.csv")
    app.pick(dialog.encoding, "windows-1252")
    dialog.encoding.lineEdit().selectAll()
    QTest.keyClicks(dialog.encoding, "gbk")
    QTest.keyClick(dialog.encoding, Qt.Key.Key_Return)
    app.settle()
    assert dialog.isVisible() and heading(dialog) == "密度"
    app.push("Import", dialog)
    assert app.dataset.label_name == "好瓜"


def test_a_file_that_no_option_can_help_gets_no_dialog(app):
    app.key("Ctrl+O")
    app.choose_file(SAMPLES / "tiny.mat")
    assert "MATLAB file" in app.store.session.message.text
    assert not app.window.findChildren(ImportDialog)


def test_another_sheet_can_be_picked_when_the_first_is_refused(app, tmp_path):
    book = Workbook()
    book.active.append([1] * 1_200)
    small = book.create_sheet("Small")
    for cells in (["u", "v", "class"], [1.5, 2.5, "a"], [3.5, 4.5, "b"]):
        small.append(cells)
    book.save(tmp_path / "book.xlsx")
    dialog = opened(app, tmp_path / "book.xlsx")
    assert "1,200 columns" in dialog.problem.text() and dialog.sheet.isVisible()
    app.pick(dialog.sheet, "Small")
    app.push("Import", dialog)
    assert app.dataset.points.tolist() == [[1.5, 2.5], [3.5, 4.5]]
