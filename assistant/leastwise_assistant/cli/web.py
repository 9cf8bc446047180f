"""The `web` command. Only here is a path read: the file that everyone starts from."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from leastwise.data.reader import read_file
from leastwise.problems import AmbiguityError
from leastwise_assistant.opening import Opening
from leastwise_assistant.web.seats import Setup
from leastwise_assistant.web.serving import serve
from leastwise_assistant.web.tray import File, bare_name


def run(options: Namespace) -> None:
    opening = Opening(options.file, options.resume, options.llm, options.llm_url)
    if helper := opening.helper():
        helper.notice()  # so that a wrong name or a missing key is told here
    setup = Setup(_first_file(opening.file) if opening.file else None, opening.resume, opening.helper)
    serve(setup, options.port, options.share, options.open_browser)


def _first_file(path: Path) -> File:
    # A file that cannot be read is refused now. A question about it is put to each browser.
    with suppress(AmbiguityError):
        read_file(path)
    return File(bare_name(path.name), path.read_bytes())
