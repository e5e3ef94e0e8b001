import pytest

from vasari.core.errors import Misconfigured, Unavailable
from vasari.inference.extras import require_extra
from vasari.inference.hub import ModelSource
from vasari.inference.text_models import export_text_model


def test_a_name_may_carry_a_revision():
    assert ModelSource.parse("owner/model@abc") == ModelSource("owner/model", "abc")
    assert ModelSource.parse("owner/model") == ModelSource("owner/model", "main")


def test_a_folder_changes_revision_with_its_files(tmp_path):
    (tmp_path / "weights").write_text("one")
    before = ModelSource.parse(str(tmp_path))
    assert before.is_local
    assert ModelSource.parse(str(tmp_path)) == before
    (tmp_path / "weights").write_text("three")
    assert ModelSource.parse(str(tmp_path)).revision != before.revision


def test_a_missing_folder_is_not_taken_for_a_hub_name(tmp_path):
    with pytest.raises(Misconfigured, match="does not exist"):
        ModelSource.parse(str(tmp_path / "absent"))


def test_an_unreachable_hub_is_explained(tmp_path, monkeypatch):
    # The hub's client ends in the same fault when a connection is refused, but only after half a minute of retries.
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(Unavailable, match="hub cannot be reached"):
        export_text_model(tmp_path, ModelSource("owner/model", "main"), "reader")


def test_a_missing_extra_says_what_to_install():
    with pytest.raises(Misconfigured, match=r"needs absent_module\. .* 'vasari\[torch\]'"):
        require_extra("torch", "Exporting", "json", "absent_module")
