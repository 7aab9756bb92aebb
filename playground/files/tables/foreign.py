"""Kinds of file that cannot be read, so that a refusal can name the kind and the way out."""

import re
from typing import NamedTuple

from playground.core.errors import UserError
from playground.core.messages import tr


class _Kind(NamedTuple):
    signature: bytes  # a pattern for the first bytes
    suffixes: str  # for the versions that have no signature
    refusal: str


_KINDS = (
    _Kind(
        rb"MATLAB \d\.\d MAT-file|# Created by Octave",
        ".mat",
        tr(
            "{name} is a MATLAB file, which cannot be read; in MATLAB, save the points as CSV with "
            "writematrix([X y], 'points.csv')."
        ),
    ),
    _Kind(
        rb"\x93NUMPY",
        ".npy .npz",
        tr("{name} is a NumPy file, which cannot be read; save the points as text with numpy.savetxt."),
    ),
    _Kind(
        rb"\x80[\x02-\x05]",
        ".pkl .pickle .joblib .pt",
        tr(
            "{name} is a Python pickle, which is never opened because it can run code; save the table as CSV."
        ),
    ),
    _Kind(
        rb"RD[XA][23]\n",
        ".rds .rda .rdata",
        tr("{name} is an R data file, which cannot be read; in R, save the table with write.csv."),
    ),
    _Kind(
        rb"\$FL[23]@|<stata_dta>",
        ".sav .dta .sas7bdat .xpt",
        tr("{name} is an SPSS, Stata or SAS file, which cannot be read; export the table as CSV."),
    ),
    _Kind(
        rb"PAR1\x15|ARROW1\x00|\x89HDF|SQLite format 3\x00",
        ".parquet .feather .h5 .hdf5 .sqlite .db",
        tr("{name} is a Parquet, Arrow, HDF5 or SQLite file, which cannot be read; export the table as CSV."),
    ),
    _Kind(
        rb"%PDF-\d|\{\\rtf",
        ".doc .docx .odt .ppt .pptx",
        tr("{name} is a document, not a table; copy the table from it and paste it, or save it as CSV."),
    ),
    _Kind(
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
        ".bmp .tif .tiff .webp",
        tr("{name} is a picture, not a table; open a CSV, xlsx, ARFF or LIBSVM file."),
    ),
    _Kind(
        rb"\xd0\xcf\x11\xe0",
        "",
        tr("{name} is an old Microsoft Office file, which cannot be read; save it as .xlsx or CSV."),
    ),
    _Kind(
        rb"(?s)PK\x03\x04.{26}(\[Content_Types\]|_rels/|docProps/|xl/)",
        "",
        tr("{name} is a Microsoft Office file; if it is an Excel workbook, end its name with .xlsx."),
    ),
    _Kind(
        rb"PK\x03\x04|\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a",
        ".tar",
        tr("{name} is a compressed archive; unpack it and open the table inside."),
    ),
    _Kind(
        rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|\?xml)",
        "",
        tr("{name} is a web page or XML, not a table; download the raw file, or save the table as CSV."),
    ),
    _Kind(
        rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:',
        "",
        tr("{name} is a JSON file, which cannot be read; save the table as CSV."),
    ),
)


def refuse_foreign(contents: bytes, suffix: str, name: str) -> None:
    """Text is never refused for its name. Otherwise the name comes first: .npz is a zip archive too."""
    start = contents[:1024]
    named = [kind for kind in _KINDS if suffix in kind.suffixes.split() and b"\0" in start]
    if kinds := named or [kind for kind in _KINDS if re.match(kind.signature, start)]:
        raise UserError(kinds[0].refusal.format(name=name))
