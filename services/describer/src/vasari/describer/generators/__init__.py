"""Text generators: any OpenAI-compatible server, or the embedded vision-language model."""

from vasari.describer.generators.base import Finished, Generator, Prompt
from vasari.describer.generators.settings import GeneratorSettings

__all__ = ["Finished", "Generator", "GeneratorSettings", "Prompt"]
