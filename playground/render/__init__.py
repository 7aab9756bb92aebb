"""From marks to pixels, on screen and in exported figures."""
