"""An OpenDocument spreadsheet. Its XML gives each cell's value beside how it is shown, and counts what is empty."""

import re
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from xml.etree import ElementTree
from xml.parsers import expat

from leastwise.data.grid import Grid, Rows
from leastwise.data.sheets import UNSAVED, Range, Sheet, cell_text, fill_merged, percentage
from leastwise.limits import enforce
from leastwise.progress import advance

_BLOCK_BYTES = 2**20


class _Reading:
    """One sheet, as far as it has been read."""

    def __init__(self) -> None:
        self.rows: Rows = []
        self.merged: list[Range] = []
        self.hidden: dict[str, set[int]] = {"filter": set(), "collapse": set(), "visible": set()}
        self.size = 0

    def add(self, row: ElementTree.Element) -> None:
        cells: list[str] = []
        empty = 0
        for cell in row:
            text, count = _text(cell), int(cell.get("table:number-columns-repeated", 1))
            if not text:
                empty += count
                continue
            enforce("columns", len(cells) + empty + count)
            cells += [""] * empty
            if (height := int(cell.get("table:number-rows-spanned", 1))) > 1:
                self.merged.append(((len(self.rows), len(cells)), (len(self.rows) + height - 1, len(cells))))
            cells += [text] * count
            empty = 0
        count = int(row.get("table:number-rows-repeated", 1)) if cells else 1
        self.size += count * len(cells)
        enforce("sheet_cells", self.size)
        if visibility := row.get("table:visibility"):
            self.hidden[visibility].update(range(len(self.rows), len(self.rows) + count))
        self.rows += [cells.copy() for _ in range(count)]

    def sheet(self) -> Sheet:
        fill_merged(self.rows, self.merged)
        return Sheet(Grid.of(self.rows), self.hidden["filter"], self.hidden["collapse"])


def read_ods(archive: zipfile.ZipFile) -> dict[str, Sheet]:
    sheets, hidden_styles, reading = {}, set(), _Reading()
    for element in _elements(archive):
        if element.tag == "table:table-row":
            reading.add(element)
            element.clear()
        elif element.tag == "style:style" and any(part.get("table:display") == "false" for part in element):
            hidden_styles.add(element.get("style:name"))
        elif element.tag == "table:table":
            if element.get("table:style-name") not in hidden_styles:
                sheets[element.get("table:name", "")] = reading.sheet()
            reading = _Reading()
    return sheets


def _elements(archive: zipfile.ZipFile) -> Iterator[ElementTree.Element]:
    """Each as it ends, under the prefixes that every writer of the format uses."""
    parser, builder, ended = expat.ParserCreate(), ElementTree.TreeBuilder(), list[ElementTree.Element]()
    parser.StartElementHandler, parser.CharacterDataHandler = builder.start, builder.data
    parser.EndElementHandler = lambda tag: ended.append(builder.end(tag))
    with archive.open("content.xml") as source:
        while block := source.read(_BLOCK_BYTES):
            advance("reading", source.tell() / archive.getinfo("content.xml").file_size / 3)
            parser.Parse(block)
            yield from ended
            ended.clear()
    parser.Parse(b"", True)


def _text(cell: ElementTree.Element) -> str:
    match cell.get("office:value-type"):
        case "float" | "currency":
            return cell_text(float(cell.attrib["office:value"]))
        case "percentage":
            return percentage(float(cell.attrib["office:value"]))
        case "date":
            return cell.attrib["office:date-value"]
        case "time" if parts := re.fullmatch(r"(-?)PT(\d+)H(\d+)M([\d.]+)S", cell.attrib["office:time-value"]):
            length = timedelta(hours=int(parts[2]), minutes=int(parts[3]), seconds=float(parts[4]))
            return cell_text(-length if parts[1] else length)
    paragraphs = [part for part in cell if part.tag == "text:p"]
    if not paragraphs and cell.get("table:formula") and not cell.get("office:value-type"):
        return UNSAVED
    return " ".join("".join(paragraph.itertext()) for paragraph in paragraphs) or cell.get("office:string-value", "")
