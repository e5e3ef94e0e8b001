import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from vasari.core.errors import Misconfigured
from vasari.inference.cache import cached_export
from vasari.inference.hub import ModelSource

SOURCE = ModelSource("owner/model", "abc")


def test_concurrent_callers_build_once_and_see_the_whole_folder(tmp_path):
    builds = []

    def build(folder):
        builds.append(folder)
        time.sleep(0.1)
        (folder / "weights").write_text("whole")

    def load(_):
        return (cached_export(tmp_path, SOURCE, "test", build) / "weights").read_text()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(load, range(4))) == ["whole"] * 4
    assert len(builds) == 1


def test_an_interrupted_build_is_started_afresh(tmp_path):
    def interrupted(folder):
        (folder / "half").touch()
        raise RuntimeError

    with pytest.raises(RuntimeError):
        cached_export(tmp_path, SOURCE, "test", interrupted)
    folder = cached_export(tmp_path, SOURCE, "test", lambda folder: (folder / "whole").touch())
    assert [file.name for file in folder.iterdir()] == ["whole"]


def test_each_revision_has_its_own_folder(tmp_path):
    sources = [SOURCE, ModelSource("owner/model", "def"), ModelSource("other/model", "abc")]
    assert len({cached_export(tmp_path, source, "test", lambda _: None) for source in sources}) == 3


def test_an_unusable_cache_names_the_setting(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Misconfigured, match="VASARI_CACHE"):
        cached_export(tmp_path / "file", SOURCE, "test", lambda _: None)
