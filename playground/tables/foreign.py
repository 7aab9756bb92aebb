"""File types that cannot be imported, each with a message on what to do instead."""

from playground.core.errors import UserError
from playground.core.messages import tr

_BINARY = {
    ".mat": tr(
        "{name} is a MATLAB file, which cannot be read; in MATLAB, save the points as CSV with "
        "writematrix([X y], 'points.csv')."
    ),
    ".npy .npz": tr(
        "{name} is a NumPy file, which cannot be read; save the points as text with numpy.savetxt."
    ),
    ".pkl .pickle .joblib .pt": tr(
        "{name} is a Python pickle, which is never opened because it can run code; save the table as CSV."
    ),
    ".rds .rda .rdata": tr(
        "{name} is an R data file, which cannot be read; in R, save the table with write.csv."
    ),
    ".sav .dta .sas7bdat .xpt": tr(
        "{name} is an SPSS, Stata or SAS file, which cannot be read; export the table as CSV."
    ),
    ".parquet .feather .arrow .h5 .hdf5 .sqlite .db": tr(
        "{name} is a Parquet, Arrow, HDF5 or SQLite file, which cannot be read; export the table as CSV."
    ),
}
_NEVER_TABLES = {
    ".pdf .rtf .doc .docx .odt .ppt .pptx": tr(
        "{name} is a document, not a table; copy the table from it and paste it, or save it as CSV."
    ),
    ".png .jpg .jpeg .gif .bmp .tif .tiff .webp": tr(
        "{name} is a picture, not a table; open a CSV, xlsx, ARFF or LIBSVM file."
    ),
    ".zip .gz .tgz .bz2 .xz .7z .rar .tar": tr(
        "{name} is a compressed archive; unpack it and open the table inside."
    ),
    ".html .htm .xml": tr(
        "{name} is a web page or XML, not a table; download the raw file, or save the table as CSV."
    ),
    ".json .jsonl .ipynb": tr("{name} is a JSON file, which cannot be read; save the table as CSV."),
    ".xls .xlsb .ods .numbers": tr("Files of type {suffix} cannot be read; save {name} as .xlsx or CSV."),
}


def refuse_foreign(contents: bytes, suffix: str, name: str) -> None:
    """Refuse a file by its suffix. Plain text with a binary suffix passes, as from MATLAB's `save -ascii`."""
    kinds = _NEVER_TABLES | (_BINARY if b"\0" in contents else {})
    for suffixes, refusal in kinds.items():
        if suffix in suffixes.split():
            raise UserError(refusal.format(name=name, suffix=suffix))
