"""One column's cells, as numbers or as categories."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from anfis_cli.arrays import Floats, Indices
from anfis_cli.tables import cells, times

MISSING = -1
PERCENT = "%"
Mask = NDArray[np.bool_]

_PADDED = re.compile(r"-?[0-9]+\.[0-9]*[1-9]0+")
_NUMERIC_CODE = re.compile(r"-?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?")
_SHORT_ANSWERS = {"no", "on", "ok", "ja", "si", "sí"}


@dataclass(frozen=True)
class Column:
    name: str
    numbers: Floats
    """NaN where the cell is not a number."""
    words: list[str]
    """The text of just those cells, in order."""
    unit: str = ""
    """The unit that is typed in the cells, as in `5 mm`. `30%` is 0.3, and `1:30` is 1.5 h."""
    is_timestamp: bool = False
    """Whether the numbers are dates, as days since 1970-01-01 by the wall clock."""
    is_time_of_day: bool = False
    """Whether the cells are like `08:30`, and none is past 24:00. The numbers are hours."""
    date_order: str | None = None
    """`dmy` or `mdy`, if the dates are spelt so that it matters."""

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        numbers = np.concatenate([part.numbers for part in parts])
        words = [word for part in parts for word in part.words]
        return replace(parts[0], numbers=numbers, words=words)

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
        numbers = len(self.numbers) - len(self.words)

        def is_misread(word: str) -> bool:
            if not numbers:
                return bool(cells.readings(word))
            return cells.is_quantity(cells.split_limit(word)[1])

        if self.is_timestamp or self.unit:
            return False
        misread = sum(count for word, count in counts.items() if is_misread(word))
        numbers += misread
        real = int(self.unreadable.sum()) - misread
        marks = sum(counts[word] for word in counts if word.lower() in ("none", "na"))
        return real > numbers or (real > 1 and real + marks > numbers)

    def text(self, row: int) -> str:
        if np.isnan(self.numbers[row]):
            return self.words[int(np.searchsorted(self.word_rows, row))]
        return self.number_text(self.numbers[row])

    def number_text(self, number: float) -> str:
        if self.unit == PERCENT:
            return f"{100 * number:.15g}%"
        return times.timestamp_text(number) if self.is_timestamp else cells.number_text(number)

    def spellings(self) -> tuple[list[str], Indices]:
        """The distinct cells, numbers first, and each row's position among them."""
        is_number = ~np.isnan(self.numbers)
        codes = np.empty(len(self.numbers), dtype=np.intp)
        values, codes[is_number] = np.unique(self.numbers[is_number], return_inverse=True)
        words = sorted(set(self.words), key=lambda word: (level_key(word), word))
        places = {word: len(values) + place for place, word in enumerate(words)}
        codes[self.word_rows] = [places[word] for word in self.words]
        return [*map(self.number_text, values), *words], codes

    @cached_property
    def categories(self) -> tuple[tuple[str, ...], Indices]:
        """The sorted levels, each in its commonest spelling, and each row's level or MISSING."""
        spellings, codes = self.spellings()
        counts = np.bincount(codes)
        # 0.10 is the level 0.1, unless the column has both, as numbered sections do.
        plain = Counter(map(plain_code, spellings))
        spellings = [
            plain_code(each) if plain[plain_code(each)] == 1 else each for each in spellings
        ]
        alike = defaultdict(list)
        for place in sorted(range(len(spellings)), key=lambda place: _rank(spellings[place])):
            spelling = spellings[place]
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
    folded = cells.fold(spelling).removesuffix(".")
    return folded if len(spelling) > 2 or folded in _SHORT_ANSWERS else spelling


def plain_code(spelling: str) -> str:
    """A code without the zeros that a spreadsheet would drop from its end: 1.1 for 1.10."""
    return spelling.rstrip("0") if _PADDED.fullmatch(spelling) else spelling


def _rank(spelling: str) -> tuple[bool, float]:
    """Numbers first, by value. Words keep their order."""
    is_number = _NUMERIC_CODE.fullmatch(spelling)
    return not is_number, float(spelling) if is_number else 0.0
