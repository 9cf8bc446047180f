"""People's text, made safe to show."""

import re

# Terminal escapes, control characters, direction overrides, and lone surrogates, which cannot be encoded.
_UNSAFE = re.compile(
    r"\x1b\[[0-9;?]*[ -/]*[@-~]|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069"
    r"\ufeff\ud800-\udfff]"
)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_PLAIN_SIGNS = str.maketrans("−–—‐‑\u00a0\u202f\u2009\u3000’", "-----    '", "\u200b\u200e\u200f") | _FULL_WIDTH


def harmless(text: str) -> str:
    """The text without anything that a terminal would obey, and with plain line ends."""
    return _UNSAFE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def one_line(text: str, longest: int = 80) -> str:
    """A name or a quoted cell: harmless, on one line, and cut short if need be."""
    line = " ".join(harmless(text[: longest * 20]).split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def plain_signs(cell: str) -> str:
    """With every dash a minus, every kind of space a space, and full-width digits ordinary ones."""
    return cell if cell.isascii() else cell.translate(_PLAIN_SIGNS)


def level_key(word: str) -> str:
    """What two spellings of a category's level share."""
    return one_line(word).casefold()


def match_key(name: str) -> str:
    """What two spellings of a name share, whatever their case and spacing."""
    return re.sub(r"[\s_]+", "", name).casefold()
