import os
from typing import Literal

from pydantic import Field

from vasari.core.settings import CacheSettings


class InferenceSettings(CacheSettings):
    cores: int = Field(
        default_factory=lambda: os.cpu_count() or 1,
        ge=1,
        description="Processor cores that a model may use; all by default. In a container, set it to the CPU limit.",
    )
    batch_tokens: int = Field(default=512, ge=1, description="Most tokens that are batched into one run of a model.")


class VisionSettings(InferenceSettings):
    vision_precision: Literal["int8", "fp32"] = Field(
        default="int8", description="Precision of the embedded vision model. fp32 is slower, and follows the original."
    )
