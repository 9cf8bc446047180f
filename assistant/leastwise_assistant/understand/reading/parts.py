"""A message whose parts have labels."""

from collections.abc import Sequence

from leastwise_assistant.commands import Part, Reading, Then
from leastwise_assistant.understand.text.labels import Labelled, without_loose_end


def in_parts(stem: str, parts: Sequence[Labelled], stem_asks: bool) -> Reading:
    """The words before the first label may open each part, ask something of their own, or set the scene."""
    texts = [without_loose_end(part.text) for part in parts]
    opening: Reading = ()
    if stem and not stem.endswith((".", "?", "!", ")")):
        texts = [f"{stem.rstrip(':')} {text}" for text in texts]
    elif stem_asks:
        opening = (Part((Then(stem),)),)
    elif stem:
        texts = [f"{stem} {text}" for text in texts]
    return (*opening, *(Part((Then(text),), part.label) for part, text in zip(parts, texts, strict=True)))
