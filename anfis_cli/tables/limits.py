"""The largest tables that are read. Past these, the reader refuses before it fills the memory."""

MAX_ROWS = 5_000_000
MAX_CELLS = 100_000_000
"""Rows × columns in use for training, and rows × columns of a workbook's sheet."""
MAX_COLUMNS = 2_000
MAX_LINE_CHARACTERS = 1_000_000
MAX_BYTES_IN_MEMORY = 1_000_000_000
"""For what cannot be streamed: an unpacked workbook, or a table that comes through a pipe."""
MAX_LEVELS = 200
