import json
import os
import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from helpers import GOAL, JAZZ, posts
from onnx import numpy_helper

from graphkb import GraphkbError
from graphkb.core.settings import TopicSettings
from graphkb.text import model_folders
from graphkb.text.bundle import ONNX_FILE, Recipe, bundle_of, version_of
from graphkb.text.embedding import embed_texts, half_products, load_embedder, unit
from graphkb.text.encoder import remembered


@pytest.fixture
def folder(tmp_path):
    """A copy of the default model."""
    folder = shutil.copytree(load_embedder(TopicSettings.model).model.folder, tmp_path / "mine")
    yield folder
    shutil.rmtree(model_folders.made_with(folder), ignore_errors=True)


def retrain(folder):
    """Change the weights, and keep the file's size and its time of modification."""
    file = folder / ONNX_FILE
    before, model = file.stat(), onnx.load(file)
    weights = [each for each in model.graph.initializer if each.name.endswith("5.output.LayerNorm.weight")]
    weights[0].raw_data = (-numpy_helper.to_array(weights[0])).tobytes()
    onnx.save(model, file)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def state(folder, pooling, *further, **about):
    layers = {"Transformer": "", "Pooling": "1_Pooling"} | {name: f"2_{name}" for name in further}
    modules = [{"type": f"sentence_transformers.models.{name}", "path": path} for name, path in layers.items()]
    (folder / "1_Pooling").mkdir(exist_ok=True)
    files = {"modules.json": modules, "1_Pooling/config.json": pooling, "config_sentence_transformers.json": about}
    for name, content in files.items():
        (folder / name).write_text(json.dumps(content))
    return str(folder)


def test_changed_weights_embed_link_and_label_again(kb, write, two, folder, notes):
    def redone(**options):
        return {report.stage for report in kb.analyze("topics", **options) if report.analysed}

    kb.load(write("p.jsonl", posts("ada", JAZZ, GOAL)))
    assert redone(topics=two, model=str(folder)) > {"candidates", "topics"}
    (folder / "README.md").write_text("Notes are no part of a model.")
    (folder / ONNX_FILE).touch()
    assert redone() == set()
    assert sum("scores are not probabilities" in note for note in notes.notes) == 1
    old = set(kb.home.rglob("embeddings-*"))
    retrain(folder)
    assert redone() == {"words", "embeddings", "candidates", "topics"}
    assert old and not any(file.exists() for file in old)
    # An old vector of the post would be unlike the new one of the same words.
    assert kb.search(JAZZ).select("text", "score").row(0) == (JAZZ, pytest.approx(1, abs=0.01))
    folder.rename(folder.with_name("moved"))
    assert redone() == set()
    with pytest.raises(GraphkbError, match=r"folder .* is missing"):
        kb.classify(JAZZ)


def test_the_default_model_keeps_its_version_and_has_no_caveat(notes):
    model = bundle_of(TopicSettings.model, notes)
    assert model.version == "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
    assert (model.recipe, model.caveats()) == (Recipe(), [])


def test_weights_are_read_again_only_when_a_file_has_changed(folder, monkeypatch):
    read, sha256 = [], model_folders._sha256
    monkeypatch.setattr(model_folders, "_SETTLED_NS", 0)
    monkeypatch.setattr(model_folders, "_sha256", lambda file: read.append(file) or sha256(file))
    first, files = version_of(str(folder)), len(read)
    assert (version_of(str(folder)), len(read)) == (first, files)
    retrain(folder)
    assert version_of(str(folder)) != first
    ask = "import sys, graphkb.store.stages as s; s.version_of(sys.argv[1]); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", ask, folder], text=True).strip() == "False"


def test_a_job_for_an_older_version_is_refused_and_its_cache_goes(folder):
    old = load_embedder(str(folder))
    before = remembered(old, [JAZZ])
    assert len(list(old.model.cache.glob("*.npy"))) == 1
    retrain(folder)
    assert (embed_texts(old.model, [JAZZ]) == before).all()
    assert load_embedder(str(folder)).embed([JAZZ])[0] @ before[0] < 0
    with pytest.raises(GraphkbError, match="has changed"):
        embed_texts(old.model, [JAZZ])
    assert not list(old.model.cache.glob("*.npy"))


def test_a_models_own_pooling_and_prompt_are_used(folder):
    plain = load_embedder(TopicSettings.model)
    ids = np.array([plain.tokenizer.encode(JAZZ).ids])
    states = plain.session.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})
    first = load_embedder(state(folder, {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}))
    assert first.embed([JAZZ])[0] == pytest.approx(unit(states[0][0, 0]), abs=1e-3)
    prompts = {"query": "query: ", "document": "passage: "}
    for default, prompt in ((None, "passage: "), ("query", "query: ")):
        model = state(folder, {"pooling_mode": "mean"}, "Normalize", prompts=prompts, default_prompt_name=default)
        assert (load_embedder(model).embed([JAZZ]) == plain.embed([prompt + JAZZ])).all()


@pytest.mark.parametrize(
    ("pooling", "further"),
    [
        ({"pooling_mode_max_tokens": True}, ()),
        ({"pooling_mode": ["mean", "cls"]}, ()),
        ({"pooling_mode": "mean", "include_prompt": False}, ()),
        ({"pooling_mode": "mean"}, ("Dense",)),
    ],
)
def test_any_other_pooling_or_a_further_layer_needs_pytorch(folder, monkeypatch, pooling, further):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(GraphkbError, match="needs PyTorch"):
        load_embedder(state(folder, pooling, *further, prompts={"document": "passage: "}))


def test_an_onnx_file_that_is_older_than_the_weights_is_pointed_out(folder, notes):
    (folder / "model.safetensors").touch()
    os.utime(folder / ONNX_FILE, (0, 0))
    load_embedder(str(folder), notes)
    assert "model.safetensors is newer" in notes
    assert "no modules.json" in notes


@pytest.mark.parametrize(("name", "message"), [("modules.json", "cannot be read"), (ONNX_FILE, "could not load")])
def test_a_damaged_model_is_refused_in_words(folder, name, message):
    (folder / name).write_text("{damaged")
    with pytest.raises(GraphkbError, match=message):
        load_embedder(str(folder))


def test_products_with_16_bit_floats_are_those_of_their_values():
    every = np.arange(2**16, dtype=np.uint16).view(np.float16)
    rows = every[np.isfinite(every)].reshape(-1, 1)
    assert np.array_equal(half_products(rows, np.float32([-0.5])), rows[:, 0].astype(np.float32) * -0.5)
