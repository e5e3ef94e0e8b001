import numpy as np
import pytest

from vasari.answerer.parity import load_reader
from vasari.answerer.settings import AnswererSettings
from vasari.core.errors import Misconfigured
from vasari.inference.hub import ModelSource
from vasari.inference.runtime import OnnxModel
from vasari.inference.text_models import export_text_model


def test_the_default_reader_passes_on_this_host(extractor):
    assert extractor.models()[0].precision == "int8"


async def test_a_host_with_faulty_int8_falls_back_to_fp32(tmp_path, monkeypatch):
    settings = AnswererSettings.load()
    export = export_text_model(settings.cache, ModelSource.parse(settings.reader), "reader")
    (tmp_path / export.folder.name).symlink_to(export.folder)
    run = OnnxModel.run

    async def run_with_faulty_int8(model, inputs):
        outputs = await run(model, inputs)
        return {name: np.roll(logits, model.info.precision == "int8", axis=1) for name, logits in outputs.items()}

    monkeypatch.setattr(OnnxModel, "run", run_with_faulty_int8)
    reader = await load_reader(settings.reader, AnswererSettings.load(cache=tmp_path))
    assert reader.batcher.model.info.precision == "fp32"


def save_small_bert(folder, architecture):
    import transformers

    transformers.set_seed(0)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *"abcdefghijklmnopqrstuvwxyz"]
    shape = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    model = getattr(transformers, architecture)(transformers.BertConfig(vocab_size=len(words), **shape)).eval()
    model.save_pretrained(folder)
    tokenizer = transformers.BertTokenizer(vocab={word: number for number, word in enumerate(words)})
    tokenizer.save_pretrained(folder)
    return model, tokenizer


async def test_a_local_bert_gets_its_own_inputs_and_matches_pytorch(tmp_path):
    model, tokenizer = save_small_bert(tmp_path / "bert", "BertForQuestionAnswering")
    settings = AnswererSettings.load(cache=tmp_path / "cache", reader_precision="fp32")
    reader = await load_reader(str(tmp_path / "bert"), settings)
    [window] = reader.windower.windows(reader.windower.question_ids("a b"), "c d e", [(0, 5)])
    expected = model(**tokenizer("a b", "c d e", return_tensors="pt")).start_logits[0].detach()
    np.testing.assert_allclose((await reader.batcher.run(window.inputs))["start_logits"], expected, atol=1e-5)


async def test_a_model_without_a_trained_head_is_refused(tmp_path):
    save_small_bert(tmp_path / "bert", "BertModel")
    with pytest.raises(Misconfigured, match="not trained for extractive question answering"):
        await load_reader(str(tmp_path / "bert"), AnswererSettings.load(cache=tmp_path / "cache"))
