import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parent.parent


def stubs(folder):
    return {path.name: path.read_text() for path in folder.glob("vasari/v1/*_pb2*.py*")}


def test_the_committed_stubs_match_the_protos(tmp_path):
    subprocess.run(["make", "protos", f"STUBS={tmp_path}", f"BIN={Path(sys.executable).parent}"], cwd=ROOT, check=True)
    assert stubs(tmp_path) == stubs(ROOT / "protos"), "run `make protos`"


def test_the_declared_floors_are_those_that_the_stubs_need():
    generated = stubs(ROOT / "protos")
    protobuf = re.search(r"Protobuf Python Version: (\S+)", generated["gateway_pb2.py"])[1]
    grpcio = re.search(r"GRPC_GENERATED_VERSION = '(\S+)'", generated["gateway_pb2_grpc.py"])[1]
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert [each.split(",")[0] for each in declared] == [f"grpcio>={grpcio}", f"protobuf>={protobuf}"]
