"""A Parquet file."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from anfis_cli.errors import InputError
from anfis_cli.tables.blocks import ArrowBlock, Row
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.sources import OpenBytes, Source, check_cells, check_size

_BATCH_CELLS = 250_000


class ParquetFile(Source):
    def __init__(self, label: str, open_bytes: OpenBytes, reading: Reading) -> None:
        super().__init__(label, open_bytes, reading)
        with self._open() as file:
            import pyarrow as pa

            groups = list(map(file.metadata.row_group, range(file.metadata.num_row_groups)))
            self._height = sum(group.num_rows for group in groups)
            parts = [group.column(each) for group in groups for each in range(group.num_columns)]
            check_cells(label, sum(part.num_values for part in parts))
            check_size(label, sum(part.total_uncompressed_size for part in parts))
            schema = file.schema_arrow
            self.names = [name.replace("__index_level_0__", "") for name in schema.names]
            self.categorical = [each.name for each in schema if pa.types.is_dictionary(each.type)]

    def rows(self) -> Iterator[Row]:
        for block in self.batches(1, len(self.names or ())):
            yield from zip(block.lines, block.rows, strict=True)

    def count_lines(self) -> int:
        return self._height

    def batches(self, first_line: int, width: int) -> Iterator[ArrowBlock]:
        import pyarrow as pa

        line = 1
        with self._open() as file:
            # A text that a file holds once may stand in every row.
            texts = [each.path for each in file.schema if each.physical_type == "BYTE_ARRAY"]
        with self._open(texts) as file:
            for batch in file.iter_batches(_BATCH_CELLS // max(width, 1) + 1, use_threads=False):
                batch.validate(full=True)
                yield ArrowBlock(range(line, line + len(batch)), pa.Table.from_batches([batch]))
                line += len(batch)

    @contextmanager
    def _open(self, as_dictionaries: list[str] | None = None) -> Iterator[Any]:
        import pyarrow as pa
        from pyarrow import parquet

        try:
            with self._open_bytes() as file:
                yield parquet.ParquetFile(
                    file,
                    read_dictionary=as_dictionaries,
                    pre_buffer=False,
                    page_checksum_verification=True,
                )
        except InputError:
            raise
        except (pa.ArrowException, OSError, ValueError) as error:
            raise InputError(
                f"{self.label} is a damaged Parquet file: {str(error).strip()}"
            ) from error
