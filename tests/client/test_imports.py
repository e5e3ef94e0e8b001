import subprocess
import sys


def test_the_client_needs_only_grpc_and_protobuf():
    script = "import sys, vasari.client; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {name.split(".")[1] for name in modules if name.startswith("vasari.")} == {"client", "v1"}
    assert not {"pydantic", "numpy", "aiohttp", "structlog"} & set(modules)
