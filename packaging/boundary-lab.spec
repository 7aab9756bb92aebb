# PyInstaller's part of build.py: two programs that share one folder of libraries, and on macOS an .app.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

import recipe
from notices import write_notices

icon = str(Path(DISTPATH).parent / "icon.png")  # PyInstaller makes the .ico or .icns from it
analysis = Analysis(
    ["launch.py"],
    pathex=[str(recipe.ROOT)],
    datas=[
        *recipe.assets(),
        *(file for name in ("latex2mathml", "ziafont", "ziamath") for file in collect_data_files(name)),
        *copy_metadata("latex2mathml"),  # it reads its own version
    ],
    hiddenimports=[*recipe.own_modules(), *recipe.FOR_OWN_MODELS, "ziafont.fonts", "ziamath.fonts"],
    excludes=list(recipe.EXCLUDED),
    module_collection_mode={"algorithms.textbook": "pyz+py"},  # the app shows and copies this source
)
archive = PYZ(analysis.pure)
programs = [
    EXE(
        archive,
        analysis.scripts,
        exclude_binaries=True,
        name=name,
        console=name == recipe.CONSOLE,
        icon=None if sys.platform == "linux" else icon,
    )
    for name in (recipe.WINDOWED, recipe.CONSOLE)
]
files = [entry for entry in (*analysis.binaries, *analysis.datas) if recipe.is_needed(entry[0])]
folder = COLLECT(*programs, files, name=recipe.WINDOWED)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{recipe.WINDOWED}.app",
        icon=icon,
        bundle_identifier=recipe.IDENTIFIER,
        version=recipe.VERSION,
        info_plist=recipe.info_plist(),
    )
write_notices(Path(DISTPATH) / "notices", recipe.VERSION, ["PyInstaller", *(entry[0] for entry in analysis.pure)])
