"""Teaches the network what a message's words call for; rewrites hearing/weights.npz.

    uv run --with torch --with safetensors --with huggingface-hub training/learn_hearing.py

Tagging needs the learnt words, so run learn.py first.
"""

import random
from collections import Counter, defaultdict
from multiprocessing import Pool
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from corpus import FOR_THE_NETWORK, PHRASINGS, read
from fingerprint import fingerprint_of_scripts
from leastwise_assistant.understand.hearing.network import WEIGHTS, Vocabulary
from lessons import KINDS, Teacher, can_teach
from network import Network, public_spellings
from variations import varied

ROUNDS, BATCH, STEP = 5, 48, 3e-4
FEWEST_OF_A_KIND, FEWEST_OF_A_SIGN = 90, 10
HIDDEN_SPELLINGS, HIDDEN_SIGNS = 0.03, 0.1  # shares, so that no one word or sign is leant on


def lessons_in(path):
    phrasings = varied(filter(can_teach, read([path])))
    return [Teacher(phrasing, is_marked=path.parent.name in ("pieces", "messages")).lesson() for phrasing in phrasings]


class Arrays(NamedTuple):
    spellings: np.ndarray
    signs: np.ndarray  # pairs of a subword's place and a sign's
    stretches: np.ndarray  # for each fact, whether each subword is in it
    answers: np.ndarray
    weights: np.ndarray


class Course:
    """The lessons as arrays."""

    def __init__(self, lessons, spellings):
        signs = Counter(sign for lesson in lessons for word in lesson.words for sign in word.signs)
        held = Counter(name for lesson in lessons for name in set().union(*(fact.holding for fact in lesson.facts)))
        others = {name for lesson in lessons for fact in lesson.facts for name in fact.judged} - {KINDS}
        self.kinds = sorted(name for name, count in held.items() if count >= FEWEST_OF_A_KIND and name not in others)
        self.outputs = [*self.kinds, *sorted(others)]
        self._rare_models = {name for name in held if name.startswith("model.")} - set(self.kinds)
        self.signs = sorted(sign for sign, count in signs.items() if count >= FEWEST_OF_A_SIGN)
        self.vocabulary = Vocabulary.of(spellings, self.signs)
        self.by_length = defaultdict(list)
        for lesson in lessons:
            arrays = self._arrays(lesson)
            self.by_length[len(arrays.spellings)].append(arrays)

    def _answers(self, fact):
        """1 where an output holds, 0 where it does not, and -1 where that is not known."""
        judged = self.kinds if KINDS in fact.judged else fact.judged
        holding = {name if name in self.outputs else "other" for name in fact.holding if name not in self._rare_models}
        answers = dict.fromkeys(judged, 0) | dict.fromkeys(holding, 1)
        return [answers.get(name, -1) for name in self.outputs]

    def _arrays(self, lesson):
        subwords = self.vocabulary.subwords(lesson.words)
        _, firsts = np.unique([subword.word for subword in subwords], return_index=True)
        signs = np.array([(place, sign) for place, subword in enumerate(subwords) for sign in subword.signs])
        stretches = np.zeros((len(lesson.facts), len(subwords)), bool)
        for stretch, fact in zip(stretches, lesson.facts, strict=True):
            stretch[firsts[fact.places]] = True
        answers = np.array(list(map(self._answers, lesson.facts)), np.int8)
        weights = np.array([fact.weight for fact in lesson.facts], np.float32)
        return Arrays(np.array([subword.spelling for subword in subwords]), signs, stretches, answers, weights)

    def batches(self, chance):
        found = []
        for alike in self.by_length.values():
            chance.shuffle(alike)
            found += [alike[start : start + BATCH] for start in range(0, len(alike), BATCH)]
        chance.shuffle(found)
        return found

    def tensors(self, batch):
        """With some spellings and some of the finer signs hidden."""
        spellings = torch.from_numpy(np.stack([lesson.spellings for lesson in batch]))
        spellings[torch.rand(spellings.shape) < HIDDEN_SPELLINGS] = self.vocabulary.spellings["[MASK]"]
        signs = torch.zeros(*spellings.shape, len(self.signs))
        for own, lesson in zip(signs, batch, strict=True):
            own[lesson.signs[:, 0], lesson.signs[:, 1]] = 1
        is_fine = torch.tensor([" " in sign for sign in self.signs])
        signs *= torch.rand(len(batch), 1, len(self.signs)) >= HIDDEN_SIGNS * is_fine
        stretches, answers, weights = (
            pad_sequence([torch.from_numpy(getattr(lesson, name)) for lesson in batch], batch_first=True).float()
            for name in ("stretches", "answers", "weights")
        )
        return spellings, signs, stretches, answers, weights


def loss_of(network, spellings, signs, stretches, answers, weights):
    """The odds of an output in a stretch are the sum of the odds that its words give."""
    with torch.autocast("cpu"):
        scores = network(spellings, signs)
    pooled = (stretches @ scores.float().clamp(-30, 30).exp() + 1e-20).log()
    known = weights[..., None] * (answers >= 0)
    return functional.binary_cross_entropy_with_logits(pooled, answers.clamp(min=0), known, reduction="sum") / BATCH


def taught(network, course):
    chance = random.Random(0)
    batches = [batch for _ in range(ROUNDS) for batch in course.batches(chance)]
    fresh = [*network.signs.parameters(), *network.scores.parameters()]
    public = [own for own in network.parameters() if all(own is not other for other in fresh)]
    groups = [{"params": public, "lr": STEP}, {"params": fresh, "lr": 4 * STEP}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    pace = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda done: min((done + 1) / 200, 1 - done / len(batches)))
    losses = []
    for done, batch in enumerate(batches, 1):
        loss = loss_of(network, *course.tensors(batch))
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        optimiser.zero_grad()
        pace.step()
        losses.append(loss.item())
        if done % 200 == 0:
            print(f"{done:,} of {len(batches):,} batches: loss {np.mean(losses[-200:]):.3f}", flush=True)
    return network


def learn(paths):
    with Pool() as pool:
        lessons = [lesson for own in pool.map(lessons_in, paths, chunksize=1) for lesson in own]
    print(f"{len(lessons):,} lessons", flush=True)
    torch.manual_seed(0)
    spellings = public_spellings()
    course = Course(lessons, list(spellings))
    network = taught(Network(list(spellings.values()), len(course.signs), len(course.outputs)), course)
    names = {"spellings": spellings, "signs": course.signs, "outputs": course.outputs}
    names["fingerprint"] = [fingerprint_of_scripts()]
    texts = {key: np.frombuffer("\n".join(lines).encode(), np.uint8) for key, lines in names.items()}
    np.savez(WEIGHTS, **network.arrays(), **texts)


if __name__ == "__main__":
    learn([*PHRASINGS, *FOR_THE_NETWORK])
