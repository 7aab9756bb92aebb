"""The menus whose commands keep no state of their own."""

from playground.ui.commands.menus import compare, data, edit, model, view

MENUS = (
    edit.add_edit_menu,
    data.add_data_menu,
    model.add_model_menu,
    compare.add_compare_menu,
    view.add_view_menu,
)
