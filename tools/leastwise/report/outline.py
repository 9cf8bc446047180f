"""The shape of a document, whatever it is then written as."""

from dataclasses import dataclass, field

from leastwise.document.parts import Part
from leastwise.document.scene import Plot


@dataclass(frozen=True)
class Figure:
    name: str  # for its file, where it has one of its own
    caption: str
    plot: Plot
    height: float = 3.3  # in inches, at the width of a page


Item = Part | Figure
Sections = dict[str, list[Item]]  # by heading


@dataclass(frozen=True)
class Report:
    title: str
    sections: Sections
    paged: bool = False  # whether each section is printed on a page of its own
    front: Sections = field(default_factory=dict)  # the first page, which stands alone
    front_type: float = 1  # its size in print, as a share of the usual
    byline: str = ""

    @property
    def figures(self) -> list[Figure]:
        items = (item for items in (self.front | self.sections).values() for item in items)
        return [item for item in items if isinstance(item, Figure)]
