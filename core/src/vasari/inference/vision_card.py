"""The vision-language model's identity, apart from its code so that naming it costs no imports."""

MODEL_NAME = "HuggingFaceTB/SmolVLM-256M-Instruct"
MODEL_REVISION = "d039ab0d4b9311b617e8ffec1d06c8464364aeb3"
