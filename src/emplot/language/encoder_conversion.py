"""Turning the encoder's published weights into a CTranslate2 model, without torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import sentencepiece
from ctranslate2.specs import common_spec, transformer_spec
from safetensors.numpy import load_file

SOURCE_FILES = ("config.json", "sentencepiece.bpe.model", "model.safetensors")
LOWER_LAYERS = 6


def convert_encoder(source: Path, target: Path) -> None:
    """Write an int8 copy of the BERT model in `source`, which has XLM-RoBERTa's vocabulary, into `target`.

    Its lower layers are written again as a model of their own, because CTranslate2 gives only a model's last states.
    """
    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    weights = load_file(source / "model.safetensors")
    vocabulary = _vocabulary(source / "sentencepiece.bpe.model", config["vocab_size"])
    for folder, layers in ((target, config["num_hidden_layers"]), (target / "lower", LOWER_LAYERS)):
        folder.mkdir(exist_ok=True)
        _spec(config, weights, vocabulary, layers).save(str(folder))
    shutil.copyfile(source / "sentencepiece.bpe.model", target / "sentencepiece.model")


def _spec(config: dict[str, Any], weights: dict[str, Any], vocabulary: list[str], layers: int) -> Any:
    def linear(spec: Any, *names: str) -> None:
        spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = transformer_spec.TransformerEncoderSpec(
        layers,
        config["num_attention_heads"],
        pre_norm=False,
        activation=common_spec.Activation.GELU,
        layernorm_embedding=True,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every input is of the first token type, so its vector is folded into the positions'.
    encoder.position_encodings.encodings = (
        weights["embeddings.position_embeddings.weight"] + weights["embeddings.token_type_embeddings.weight"][0]
    )
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"encoder.layer.{number}"
        linear(layer.self_attention.linear[0], *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")

    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(vocabulary)
    spec.config.unk_token, spec.config.layer_norm_epsilon = "<unk>", config["layer_norm_eps"]
    spec.validate()
    spec.optimize(quantization="int8")
    return spec


def _vocabulary(model: Path, size: int) -> list[str]:
    splitter = sentencepiece.SentencePieceProcessor(model_proto=model.read_bytes())
    # XLM-RoBERTa puts four marks of its own in the place of SentencePiece's three, and pads the table.
    pieces = ["<s>", "<pad>", "</s>", "<unk>", *splitter.id_to_piece(list(range(3, splitter.get_piece_size())))]
    return pieces + [f"<unused{number}>" for number in range(size - len(pieces))]
