"""The twin of understand/hearing/network.py, in torch. It starts from a public encoder of English sentences."""

from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from leastwise_assistant.understand.hearing.network import HEADS

ENCODER = "sentence-transformers/paraphrase-MiniLM-L3-v2"
LAYERS, WIDTH, PLACES = 3, 384, 160
COARSE, FINE = 11, 63  # steps on each side of zero in a stored matrix; fewer pack smaller
THEIR_NAMES = {
    "mix": "attention.output.dense", "mix_norm": "attention.output.LayerNorm", "widen": "intermediate.dense",
    "narrow": "output.dense", "narrow_norm": "output.LayerNorm",
}  # fmt: skip


def public_spellings():
    """Each with its place in the encoder. Those of other scripts, and numbers past 100, tell nothing here."""
    spellings = Path(hf_hub_download(ENCODER, "vocab.txt")).read_text(encoding="utf-8").splitlines()
    is_long_number = {own for own in spellings if own.lstrip("#").isdecimal() and int(own.lstrip("#")) > 100}
    years = {str(year) for year in range(1900, 2031)}
    return {
        spelling: place
        for place, spelling in enumerate(spellings)
        if (spelling.isascii() or spelling.lstrip("#") in "°²³µμ£€¥₹×÷±≤≥≠√αβδσρ–—é")
        and not spelling.startswith("[unused")
        and spelling not in is_long_number - years
    }


def in_steps(matrix, steps):
    """As bytes, and a scale for each row."""
    scale = matrix.abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / steps
    return (matrix / scale).round().to(torch.int8), scale


class Layer(nn.Module):
    def __init__(self):
        super().__init__()
        self.look, self.mix = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.narrow_norm = nn.LayerNorm(WIDTH, 1e-12), nn.LayerNorm(WIDTH, 1e-12)

    def forward(self, states):
        looks = self.look(states).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        seen = functional.scaled_dot_product_attention(*looks).transpose(1, 2).flatten(2)
        states = self.mix_norm(states + self.mix(seen))
        return self.narrow_norm(states + self.narrow(functional.gelu(self.widen(states))))


class Network(nn.Module):
    """The meanings of the spellings stay as they are, so a word that no phrasing holds keeps its neighbours."""

    def __init__(self, spellings, signs, outputs):
        super().__init__()
        self.places, self.signs = nn.Embedding(PLACES, WIDTH), nn.Embedding(signs, WIDTH)
        self.first_norm, self.scores = nn.LayerNorm(WIDTH, 1e-12), nn.Linear(WIDTH, outputs)
        self.layers = nn.ModuleList(Layer() for _ in range(LAYERS))
        public = load_file(hf_hub_download(ENCODER, "model.safetensors"))
        self.load_state_dict(_renamed(public), strict=False)
        self.meanings, self.scales = in_steps(public["embeddings.word_embeddings.weight"][spellings], COARSE)
        nn.init.normal_(self.signs.weight, std=0.005)
        nn.init.constant_(self.scores.bias, -6)

    def forward(self, spellings, signs):
        """Of scripts that are equally long. `signs` has a 1 for each that a subword bears."""
        places = torch.arange(spellings.shape[1]).clamp(max=PLACES - 1)
        states = self.meanings[spellings] * self.scales[spellings] + self.places(places) + signs @ self.signs.weight
        states = self.first_norm(states)
        for layer in self.layers:
            states = layer(states)
        return self.scores(states)

    def arrays(self):
        stored = {"meanings": self.meanings, "meanings.scale": self.scales}
        for name, weights in self.state_dict().items():
            if weights.dim() == 2 and name.startswith("layers"):
                stored[name], stored[f"{name}.scale"] = in_steps(weights, FINE)
            else:
                stored[name] = weights
        return {name: np.asarray(array) for name, array in stored.items()}


def _renamed(public):
    first_segment = public["embeddings.token_type_embeddings.weight"][0]
    ours = {"places.weight": public["embeddings.position_embeddings.weight"][:PLACES] + first_segment}
    for kind in ("weight", "bias"):
        ours[f"first_norm.{kind}"] = public[f"embeddings.LayerNorm.{kind}"]
        for layer in range(LAYERS):
            theirs = f"encoder.layer.{layer}"
            looks = [public[f"{theirs}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            ours[f"layers.{layer}.look.{kind}"] = torch.cat(looks)
            ours |= {
                f"layers.{layer}.{own}.{kind}": public[f"{theirs}.{name}.{kind}"] for own, name in THEIR_NAMES.items()
            }
    return ours
