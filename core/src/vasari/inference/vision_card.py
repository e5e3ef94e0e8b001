"""The vision-language model's identity and shape, apart from its code so that naming it costs no imports."""

MODEL_NAME = "HuggingFaceTB/SmolVLM-256M-Instruct"
MODEL_REVISION = "d039ab0d4b9311b617e8ffec1d06c8464364aeb3"

PICTURE_SIDE = 512
WIDTH = 576
CONTEXT_TOKENS = 8192
MEMORY_SLOTS = 60  # keys and values of 30 layers
MEMORY_SHAPE = (1, 3, 0, 64)  # batch, heads, tokens read, values per head
