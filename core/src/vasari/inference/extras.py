from importlib.util import find_spec

from vasari.core.errors import Misconfigured


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Say what to install when a module is absent. Nothing is imported."""
    if missing := [module for module in modules if find_spec(module) is None]:
        raise Misconfigured(f"{purpose} needs {', '.join(missing)}. Install it with: pip install 'vasari[{extra}]'")
