"""A small transformer, run in numpy. training/network.py is its twin, which learns the weights."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from leastwise_prompts import HOME

Floats = NDArray[np.float32]
WEIGHTS = HOME / "hearing" / "weights.npz"
HEADS = 12
_MOST_SUBWORDS = 4  # of one word


class Word(NamedTuple):
    text: str
    signs: frozenset[str]  # what else is known of it


class Subword(NamedTuple):
    spelling: int
    signs: list[int]
    word: int


@dataclass(frozen=True)
class Vocabulary:
    """Each spelling's place, and each sign's. A spelling that goes on from another begins with ##."""

    spellings: dict[str, int]
    signs: dict[str, int]

    @classmethod
    def of(cls, spellings: Sequence[str], signs: Sequence[str]) -> "Vocabulary":
        return cls(*({name: place for place, name in enumerate(names)} for names in (spellings, signs)))

    def _spelt(self, text: str) -> Iterator[int]:
        """In the longest known parts, from the left."""
        lead = ""
        for _ in range(_MOST_SUBWORDS):
            length = next((n for n in range(len(text), 0, -1) if lead + text[:n] in self.spellings), 0)
            if not length:
                break
            yield self.spellings[lead + text[:length]]
            text, lead = text[length:], "##"

    def subwords(self, words: Sequence[Word]) -> list[Subword]:
        """A sign that was never learnt is passed over, so a new term needs no learning."""
        return [
            Subword(spelling, sorted(self.signs[sign] for sign in word.signs if sign in self.signs), place)
            for place, word in enumerate(words)
            for spelling in list(self._spelt(word.text)) or [self.spellings["[UNK]"]]
        ]


class Network:
    """Each matrix is stored as bytes, with a scale for each row."""

    def __init__(self) -> None:
        with np.load(WEIGHTS) as stored:
            arrays = dict(stored)
        spellings, signs, self.outputs, (self.fingerprint,) = (
            arrays.pop(name).tobytes().decode().split("\n") for name in ("spellings", "signs", "outputs", "fingerprint")
        )
        self.vocabulary = Vocabulary.of(spellings, signs)
        self.kinds = set(self.outputs[: self.outputs.index("aside")]) - {"other"}
        self._meanings, self._scales = arrays.pop("meanings"), arrays.pop("meanings.scale")
        self._weights = {name: array * arrays.get(f"{name}.scale", np.float32(1)) for name, array in arrays.items()}
        self._layers = sorted(name.removesuffix(".mix.bias") for name in arrays if name.endswith(".mix.bias"))

    def _linear(self, name: str, states: Floats) -> Floats:
        result: Floats = states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return result

    def _normalised(self, name: str, states: Floats) -> Floats:
        centred = states - states.mean(axis=1, keepdims=True)
        standard = centred / np.sqrt(np.square(centred).mean(axis=1, keepdims=True) + 1e-12)
        result: Floats = standard * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]
        return result

    def _attended(self, layer: str, states: Floats) -> Floats:
        size = len(states)
        queries, keys, values = self._linear(f"{layer}.look", states).reshape(size, 3, HEADS, -1).transpose(1, 2, 0, 3)
        scores = queries @ keys.transpose(0, 2, 1) / keys.shape[-1] ** 0.5
        odds = np.exp(scores - scores.max(axis=2, keepdims=True))
        seen = odds @ values / odds.sum(axis=2, keepdims=True)
        return self._linear(f"{layer}.mix", seen.transpose(1, 0, 2).reshape(size, -1))

    def _embedded(self, subwords: Sequence[Subword]) -> Floats:
        spellings, places = [subword.spelling for subword in subwords], self._weights["places.weight"]
        states: Floats = self._meanings[spellings] * self._scales[spellings]
        states += places[np.arange(len(subwords)).clip(max=len(places) - 1)]
        for state, subword in zip(states, subwords, strict=True):
            state += self._weights["signs.weight"][subword.signs].sum(axis=0)
        return self._normalised("first_norm", states)

    def scores(self, words: Sequence[Word]) -> Floats:
        """For each word, the log of the odds that it gives to each output."""
        subwords = self.vocabulary.subwords(words)
        states = self._embedded(subwords)
        for layer in self._layers:
            states = self._normalised(f"{layer}.mix_norm", states + self._attended(layer, states))
            widened = _gelu(self._linear(f"{layer}.widen", states))
            states = self._normalised(f"{layer}.narrow_norm", states + self._linear(f"{layer}.narrow", widened))
        _, firsts = np.unique([subword.word for subword in subwords], return_index=True)
        return self._linear("scores", states[firsts])


def _gelu(values: Floats) -> Floats:
    result: Floats = 0.5 * values * (1 + np.tanh(0.7978846 * values * (1 + 0.044715 * values * values)))
    return result


@cache
def network() -> Network:
    return Network()
