"""The menus whose commands keep no state of their own."""
