"""One interface to every model, whichever runtime serves it."""

import os

# Both libraries read these once, at import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
