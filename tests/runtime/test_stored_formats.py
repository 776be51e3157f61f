"""Model folders and checkpoints of each released format must open in every later version."""

import json
import shutil
from pathlib import Path

import pytest

from yakusu import Translator
from yakusu.corpus import read_pairs
from yakusu.models.storage import load_network
from yakusu.runtime.folder import ModelFolder
from yakusu.training.budget import Budget
from yakusu.training.job import Job
from yakusu.training.preparation import Corpus

STORED = Path(__file__).with_name("stored")
RUNS = sorted(path.parent for path in STORED.glob("*/training"))
PAIRS = read_pairs(STORED / "pairs.tsv")


def translates_its_pairs(folder):
    return Translator(folder).translate(ja for ja, _ in PAIRS) == [en for _, en in PAIRS]


@pytest.mark.parametrize("folder", RUNS, ids=lambda folder: folder.name)
def test_a_stored_model_translates_loads_and_resumes(folder, tmp_path):
    assert translates_its_pairs(folder)
    assert load_network(ModelFolder.open(folder)).config.width == 16
    run = shutil.copytree(folder, tmp_path / "run")
    manifest = json.loads((run / "model.json").read_text())
    steps, preset = manifest["about"]["steps"] + 2, manifest["model"]["architecture"]
    seed = json.loads((run / "training/run.json").read_text())["identity"]["--seed"]
    config = STORED / "config.toml"
    job = Job([Corpus(PAIRS)], run, Budget(steps=steps), preset, config=config, seed=seed)
    assert [row["step"] for row in job.run()][-2:] == [steps - 2, steps]
    assert translates_its_pairs(run)


def test_a_stored_lexicon_is_used():
    assert "safety valve" in Translator(STORED / "format-2-lexicon").translate("安全弁").lower()


def test_a_stored_import_translates_carries_spans_and_adapts(tmp_path):
    folder = STORED / "format-2-marian"
    assert translates_its_pairs(folder)
    assert "😀" in Translator(folder).translate("猫が😀好きです。")
    Job([Corpus(PAIRS)], tmp_path, Budget(steps=2), start_from=str(folder)).run()
    assert translates_its_pairs(tmp_path)


def test_a_run_adapted_from_the_first_bundled_model_resumes(tmp_path):
    def adapt(steps):
        return Job([Corpus(PAIRS)], tmp_path, Budget(steps=steps), start_from="bundled").run()

    adapt(1)
    plan = json.loads((path := tmp_path / "training/run.json").read_text())
    plan["identity"]["--from"] = 3788795194
    del plan["identity"]["--teacher"]
    path.write_text(json.dumps(plan | {"format": 1}))
    assert [row["step"] for row in adapt(2)] == [0, 1, 2]


@pytest.mark.parametrize("checkpoint", [True, False])
def test_a_run_adapted_from_a_bundled_model_of_another_shape_goes_on(tmp_path, checkpoint):
    earlier = str(STORED / "format-2-transformer")
    Job([Corpus(PAIRS)], tmp_path, Budget(steps=1), start_from=earlier).run()
    plan = json.loads((path := tmp_path / "training/run.json").read_text())
    plan["identity"]["--from"] = "bundled"
    path.write_text(json.dumps(plan))
    if not checkpoint:
        (tmp_path / "training/checkpoint.safetensors").unlink()
    history = Job([Corpus(PAIRS)], tmp_path, Budget(steps=2), start_from="bundled").run()
    assert [row["step"] for row in history] == ([0, 1, 2] if checkpoint else [0, 2])
    begun_from = ModelFolder.open(earlier if checkpoint else None)
    assert ModelFolder.open(tmp_path).config == begun_from.config
