"""Writing a report, a plot or the data to a file, and never over another without leave."""

import csv
import io
import secrets
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from leastwise.data.column import chunks
from leastwise.data.text import one_line
from leastwise.document.markup import markdown_table, markdown_text, spreadsheet_text
from leastwise.document.parts import Equation, Notice, Walkthrough
from leastwise.document.steps import as_latex, as_markdown
from leastwise.document.table import TextTable
from leastwise.fitting.rows import fitted_and_errors
from leastwise.infer.analysis import Analysis
from leastwise.infer.estimates import Estimate
from leastwise.problems import LeastwiseError
from leastwise.progress import advance
from leastwise.render.lettering import Lettering
from leastwise.render.plots import fit_scene
from leastwise.render.voice import voice_of
from leastwise.report.contents import Figure, Item, Report, build_report
from leastwise.toolbox.answers import derivation_result
from leastwise_prompts import listing, lookup, say


def export(
    analysis: Analysis,
    estimates: Sequence[Estimate],
    path: Path,
    replace: bool = False,
    title: str = "",
    lettering: Lettering = "a+bx",
    sources: Sequence[Path] = (),
) -> list[Path]:
    """Writes what the path's ending calls for, and returns every file written. No source is ever replaced."""
    from leastwise.document.picture import picture
    from leastwise.report.page import as_html

    match path.suffix.lower():
        case ".html" | ".htm":
            files = {path: as_html(build_report(analysis, estimates, title, lettering)).encode()}
        case ".md":
            report = build_report(analysis, estimates, title, lettering)
            figures = [item for items in report.sections.values() for item in items if isinstance(item, Figure)]
            files = {path: as_markdown_page(report, path).encode()}
            files |= {_beside(path, figure): picture(figure.scene, "png") for figure in figures}
        case ".png" | ".svg" as ending:
            scene = fit_scene(analysis, estimates)
            files = {path: picture(scene, "png" if ending == ".png" else "svg")}
        case ".tex":
            files = {path: as_latex(derivation_result(analysis.model, analysis, lettering)[1]).encode()}
        case ".csv":
            # The byte-order mark tells Excel that the names are UTF-8.
            files = {path: _csv(analysis).encode("utf-8-sig")}
        case _:
            raise LeastwiseError("invalid_arguments", "unknown_format", path=one_line(str(path), 200))
    for target in files:
        if any(_is_same_file(target, source) for source in sources):
            raise LeastwiseError("invalid_arguments", "own_source", path=one_line(str(target), 200))
    advance("writing", 1)
    write_all(files, replace)
    return list(files)


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False


def write_all(files: dict[Path, bytes], replace: bool) -> None:
    existing = [one_line(str(path), 200) for path in files if path.exists() or path.is_symlink()]
    if existing and not replace:
        raise LeastwiseError("invalid_arguments", "file_exists", path=listing(existing))
    for path, content in files.items():
        # Written beside it first, so that a full disk cannot cost the file that it replaces.
        draft = path.with_name(f".{secrets.token_hex(4)}.tmp")
        try:
            draft.touch(path.stat().st_mode & 0o777 if path.exists() else 0o666)
            draft.write_bytes(content)
            draft.replace(path)
        except OSError as error:
            if draft.exists():
                draft.unlink()
            raise LeastwiseError(
                "invalid_arguments", "cannot_write", path=one_line(str(path), 200), why=error.strerror
            ) from None


def _beside(path: Path, figure: Figure) -> Path:
    return path.with_name(f"{path.stem}-{figure.name}.png")


def as_markdown_page(report: Report, path: Path) -> str:
    def block(item: Item) -> str:
        match item:
            case str():
                return markdown_text(item)
            case Equation():
                return f"> **{markdown_text(item.text)}**"
            case Notice():
                return "> " + markdown_text(say(f"sentences.labels.{item.severity}", message=item.message))
            case TextTable():
                return markdown_table(item)
            case Figure():
                return f"![{item.name}]({quote(_beside(path, item).name)})\n\n{markdown_text(item.caption)}"
        return as_markdown(item.steps, level=3) if isinstance(item, Walkthrough) else ""

    sections = (text for heading, items in report.sections.items() for text in (f"## {heading}", *map(block, items)))
    return "\n\n".join([f"# {markdown_text(report.title)}", *sections]) + "\n"


def _csv(analysis: Analysis) -> str:
    voice, data = voice_of(analysis.fit), analysis.data
    columns = list(zip([*voice.xs, voice.y], [*data.xs, data.y], strict=True))
    output = io.StringIO()
    # Quoted names stay in one cell even where a spreadsheet splits at semicolons.
    names = [spreadsheet_text(amounts.variable.name) for amounts, _ in columns]
    csv.writer(output, quoting=csv.QUOTE_ALL).writerow([*names, *lookup("sentences.tables.estimates")])
    for rows in chunks(data.n):
        advance("writing", rows.start / data.n)
        cells = [amounts.plain_cells(column.take(rows)) for amounts, column in columns]
        estimates = [[f"{value:.15g}" for value in part.tolist()] for part in fitted_and_errors(analysis.fit, rows)]
        csv.writer(output).writerows(zip(*cells, *estimates, strict=True))
    return output.getvalue()
