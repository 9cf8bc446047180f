"""Which requests a sentence is most like: by its nearest example phrasing, and by cue words."""

import math
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

from leastwise_assistant.understand.sentence import Sentence
from leastwise_assistant.understand.words import compiled, stem
from leastwise_prompts import lookup

Vector = dict[str, float]

_WITHOUT_CUE = 0.3
_UNUSED_FIGURES = 0.55
_AS_ORDINARY_WORD = 0.85


def _features(tagged: str) -> list[str]:
    words = [word if word.isupper() else stem(word) for word in tagged.split() if word[0].isalnum()]
    return [*words, *(f"{a} {b}" for a, b in pairwise(words))]


class _Examples:
    def __init__(self) -> None:
        examples = [
            (name, set(_features(text))) for name, intent in lookup("intents").items() for text in intent["examples"]
        ]
        counts = Counter(feature for _, features in examples for feature in features)
        self.rarity = {f: math.log(len(examples) / count) * (0.6 if " " in f else 1) for f, count in counts.items()}
        self.intents = [name for name, _ in examples]
        self.holders: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for place, (_, features) in enumerate(examples):
            for feature, weight in self.vector(features).items():
                self.holders[feature].append((place, weight))

    def vector(self, features: set[str]) -> Vector:
        # A word that no example has still counts against the match, though less than a rare one would.
        weights = {feature: self.rarity.get(feature, 1.0 if " " in feature else 3.0) for feature in features}
        length = math.hypot(*weights.values()) or 1
        return {feature: weight / length for feature, weight in weights.items()}

    def likeness(self, tagged: str) -> Vector:
        totals: dict[int, float] = defaultdict(float)
        for feature, weight in self.vector(set(_features(tagged))).items():
            for place, own in self.holders.get(feature, ()):
                totals[place] += weight * own
        best = dict.fromkeys(self.intents, 0.0)
        for place, total in totals.items():
            best[self.intents[place]] = max(best[self.intents[place]], total)
        return best


_examples = cache(_Examples)


def rank(sentence: Sentence) -> list[tuple[str, float]]:
    """Best first. A name may be meant as the ordinary word: "show the steps" in a study of steps."""
    has_figures = bool(sentence.numbers or sentence.rows)
    as_words = " ".join(
        token.text if token.column is not None and (token.partial or not has_figures) else token.tag
        for token in sentence.tokens
    )
    scores: dict[str, float] = defaultdict(float)
    for text in {sentence.tagged, as_words}:
        for name, likeness in _examples().likeness(text).items():
            intent = lookup(f"intents.{name}")
            cues = sum(weight for cue, weight in intent.get("cues", {}).items() if compiled(cue).search(text))
            score = likeness + cues if cues > 0 or not intent.get("needs_cue") else min(likeness, _WITHOUT_CUE)
            if has_figures and not intent.get("takes_numbers"):
                score *= _UNUSED_FIGURES
            scores[name] = max(scores[name], score * (1 if text == sentence.tagged else _AS_ORDINARY_WORD))
    return sorted(scores.items(), key=lambda item: -item[1])
