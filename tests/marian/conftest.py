import pytest
import torch
from marian_checkpoints import new_model, train, write_tokenizer
from toy import copying_pairs

from yakusu.models.marian import import_model
from yakusu.text.script import has_japanese


@pytest.fixture(scope="session")
def unseen_pairs():
    return [pair for pair in copying_pairs(250, seed=1) if has_japanese(pair[0])]


@pytest.fixture(scope="session")
def checkpoint(tmp_path_factory):
    """The folder of a tiny Marian model that knows the toy language."""
    folder, pairs = tmp_path_factory.mktemp("marian") / "toy-ja-en", copying_pairs(16_000, seed=0)
    tokenizer = write_tokenizer(folder, pairs, 200)
    model = new_model(tokenizer, width=48, layers=1, heads=4, init_std=0.1)
    torch.set_num_threads(1)
    train(model, tokenizer, [pairs[i : i + 32] for i in range(0, len(pairs), 32)], 0.006)
    model.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def imported(checkpoint):
    import_model(str(checkpoint), out := checkpoint.with_name("imported"))
    return out
