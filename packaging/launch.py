"""Where both built programs start."""

import ctypes
import io
import multiprocessing
import sys

from playground.cli import main

ERROR_ICON = 0x10

if __name__ == "__main__":
    multiprocessing.freeze_support()  # the workers that a user's model starts are this program too
    # The windowed program has no console, so the reason why it cannot start would be lost.
    if sys.platform == "win32" and sys.stderr is None:
        sys.stderr = said = io.StringIO()
        try:
            raise SystemExit(main())
        except SystemExit as ending:
            if ending.code:
                ctypes.windll.user32.MessageBoxW(None, said.getvalue(), "Boundary Lab", ERROR_ICON)
            raise
    raise SystemExit(main())
