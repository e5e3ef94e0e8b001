"""A small trained change to a reader: low-rank updates of its upper layers, and a head for yes and no."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

VERDICTS = 3  # a span, yes, no
# Training need not reach into these, which saves a fifth of its time.
FROZEN_LAYERS = 2


class _LowRank(torch.nn.Module):
    def __init__(self, layer: torch.nn.Linear, rank: int) -> None:
        super().__init__()
        self.down = torch.nn.Parameter(torch.randn(rank, layer.in_features) / layer.in_features**0.5)
        self.up = torch.nn.Parameter(torch.zeros(layer.out_features, rank))
        self.hook = layer.register_forward_hook(lambda _, inputs, output: output + inputs[0] @ self.down.T @ self.up.T)


class AdaptedReader(torch.nn.Module):
    """Wraps a question-answering model of the BERT family. What it stores is what has `requires_grad`."""

    def __init__(self, reader: Any, rank: int) -> None:
        super().__init__()
        self.body, self.spans = reader.base_model, reader.qa_outputs
        self.verdict = torch.nn.Linear(self.spans.in_features, VERDICTS)
        self.body.requires_grad_(False)
        for name, parameter in self.body.encoder.layer[FROZEN_LAYERS:].named_parameters():
            parameter.requires_grad = name.endswith("bias")
        self.updates = torch.nn.ModuleList(_LowRank(layer, rank) for layer in self._linear_layers())

    @classmethod
    def merged(cls, reader: Any, path: Path) -> "AdaptedReader":
        """With the update added into the weights, so that it costs nothing to run."""
        stored = load_file(path)
        adapted = cls(reader, rank=len(next(tensor for name, tensor in stored.items() if name.endswith(".down"))))
        adapted.load_state_dict(adapted.state_dict() | stored)
        updates: list[Any] = list(adapted.updates)
        for layer, update in zip(adapted._linear_layers(), updates, strict=True):
            layer.weight.data += update.up.data @ update.down.data
            update.hook.remove()
        return adapted

    def save(self, path: Path) -> None:
        save_file({name: p.detach().half().cpu() for name, p in self.named_parameters() if p.requires_grad}, path)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> dict[str, torch.Tensor]:
        hidden = self.body(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        starts, ends = self.spans(hidden).unbind(-1)
        # Yes or no is read where the supporting words start.
        return {"start_logits": starts, "end_logits": ends, "verdict_logits": self.verdict(hidden)}

    def _linear_layers(self) -> list[torch.nn.Linear]:
        return [
            module
            for module in self.body.encoder.layer[FROZEN_LAYERS:].modules()
            if isinstance(module, torch.nn.Linear)
        ]
