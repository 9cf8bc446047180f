"""A table of text."""

from dataclasses import dataclass

from rich.cells import cell_len


@dataclass(frozen=True)
class TextTable:
    header: list[str]
    rows: list[list[str]]
    text_columns: tuple[int, ...] = (0,)  # aligned left; the others hold numbers

    @property
    def _widths(self) -> list[int]:
        return [max(map(cell_len, column)) for column in zip(self.header, *self.rows, strict=True)]

    def split(self, width: int) -> list["TextTable"]:
        """Tables that each fit the width, and each repeat the first column."""
        widths, groups = self._widths, [[0]]
        for place in range(1, len(widths)):
            if len(groups[-1]) > 1 and sum(widths[other] + 2 for other in groups[-1]) + widths[place] > width:
                groups.append([0])
            groups[-1].append(place)
        return [
            TextTable(
                [self.header[place] for place in group],
                [[row[place] for place in group] for row in self.rows],
                tuple(new for new, place in enumerate(group) if place in self.text_columns),
            )
            for group in groups
        ]

    def text(self, width: int | None = None) -> str:
        if width:
            return "\n\n".join(piece.text() for piece in self.split(width))
        widths = self._widths

        def padded(place: int, cell: str) -> str:
            space = " " * (widths[place] - cell_len(cell))
            return cell + space if place in self.text_columns else space + cell

        lines = [self.header, *self.rows] if any(self.header) else self.rows
        return "\n".join("  ".join(padded(*cell) for cell in enumerate(line)).rstrip() for line in lines)
