"""The `boundary-lab` command."""

import os
import sys
from collections.abc import Sequence

from playground.cli.arguments import PROGRAM, parse_arguments
from playground.core.errors import failure_of

DEBIAN_LIBRARIES = "libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 fonts-dejavu-core"


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse_arguments(argv)
    # The matrices are small: BLAS's own threads would only fight the window for the processor.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    try:
        from playground.cli.commands import run  # after the lines above, as NumPy reads them on import

        return run(arguments)
    except ModuleNotFoundError as error:
        message = f"The Python package {error.name} is missing. Run: pip install -r requirements.txt"
    except ImportError as error:
        message = f"A system library is missing ({error}). On Debian or Ubuntu, run: "
        message += f"sudo apt install {DEBIAN_LIBRARIES}"
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        message = failure_of(error).text
    print(f"{PROGRAM}: {message}", file=sys.stderr)
    return 1
