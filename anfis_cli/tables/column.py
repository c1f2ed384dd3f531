"""One column's cells, as numbers or as categories."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from anfis_cli.arrays import Floats, Indices
from anfis_cli.tables import cells

MISSING = -1
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Column:
    name: str
    numbers: Floats
    """NaN where the cell is not a number."""
    words: list[str]
    """The text of just those cells, in order."""
    unit: str = ""
    """The unit that is typed beside the numbers, as in `5 mm`."""
    is_timestamp: bool = False
    """Whether the numbers are dates, as days since 1970-01-01 by the wall clock."""

    @classmethod
    def parse(
        cls, name: str, given: Sequence[cells.Cell], decimal: str | None, unit: str = ""
    ) -> Self:
        numbers = cells.to_numbers(given, decimal, unit)
        others = [given[row] for row in np.flatnonzero(np.isnan(numbers)).tolist()]
        tidied = {cell: cells.tidy(cell) for cell in set(others)}
        return cls(name, numbers, [tidied[cell] for cell in others])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        numbers = np.concatenate([part.numbers for part in parts])
        return cls(parts[0].name, numbers, [word for part in parts for word in part.words])

    @cached_property
    def word_rows(self) -> Indices:
        return np.flatnonzero(np.isnan(self.numbers))

    @cached_property
    def unreadable(self) -> Mask:
        """Cells that hold neither a number nor a mark for a missing one."""
        real = {word for word in set(self.words) if not cells.means_no_number(word)}
        mask = np.zeros(len(self.numbers), dtype=bool)
        mask[self.word_rows] = [word in real for word in self.words]
        return mask

    @cached_property
    def is_text(self) -> bool:
        """Mostly words. A few words among numbers are typos, and so are misread numbers."""
        counts = Counter(self.words)
        misread = sum(count for word, count in counts.items() if cells.readings(word))
        numbers = len(self.numbers) - len(self.words) + misread
        real = int(self.unreadable.sum()) - misread
        marks = sum(counts[word] for word in counts if word.lower() in ("none", "na"))
        return real > numbers or (real > 1 and real + marks > numbers)

    def text(self, row: int) -> str:
        if np.isnan(self.numbers[row]):
            return self.words[int(np.searchsorted(self.word_rows, row))]
        return cells.number_text(self.numbers[row])

    def spellings(self) -> tuple[list[str], Indices]:
        """The distinct cells, numbers first, and each row's position among them."""
        is_number = ~np.isnan(self.numbers)
        codes = np.empty(len(self.numbers), dtype=np.intp)
        values, codes[is_number] = np.unique(self.numbers[is_number], return_inverse=True)
        words = sorted(set(self.words), key=lambda word: (level_key(word), word))
        places = {word: len(values) + place for place, word in enumerate(words)}
        codes[self.word_rows] = [places[word] for word in self.words]
        return [*map(cells.number_text, values), *words], codes

    @cached_property
    def categories(self) -> tuple[tuple[str, ...], Indices]:
        """The sorted levels, each in its commonest spelling, and each row's level or MISSING."""
        spellings, codes = self.spellings()
        counts = np.bincount(codes)
        alike = defaultdict(list)
        for place, spelling in enumerate(spellings):
            no_code = spelling == "NA" and not self.unreadable.any()
            if not (cells.means_no_category(spelling) or no_code):
                alike[level_key(spelling)].append(place)
        level_of = np.full(len(spellings), MISSING)
        for level, places in enumerate(alike.values()):
            level_of[places] = level
        levels = (spellings[max(places, key=counts.__getitem__)] for places in alike.values())
        return tuple(levels), level_of[codes]


def level_key(spelling: str) -> str:
    """`north` and `North.` are one level, but in a code such as `Aa` the case is the meaning."""
    return cells.fold(spelling).removesuffix(".") if len(spelling) > 2 else spelling
