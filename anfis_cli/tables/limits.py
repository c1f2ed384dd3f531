"""The largest tables that are read. Past these, the reader refuses before it fills the memory."""

MAX_ROWS = 5_000_000
MAX_CELLS = 100_000_000
"""Rows × columns in use for training, and of a sheet, a .mat file or a Parquet file."""
MAX_COLUMNS = 2_000
MAX_LINE_CHARACTERS = 1_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
"""For all but a plain text file, which is streamed."""
MAX_LEVELS = 200
