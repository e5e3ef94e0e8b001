"""The reader for artworks: the default model with a small adapter, trained on the questions that visitors ask."""
