"""Makes the weights in the folder above. `python -m vasari.answerer.art.training --help` says how."""
