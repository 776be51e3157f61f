"""`yakusu import`, from folders and from a stand-in for the Hub on the loopback address."""

import json
import os
import shutil
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import torch

from yakusu import Translator, YakusuError
from yakusu.models.marian import import_model

COMMIT = "0123456789abcdef0123456789abcdef01234567"


@pytest.fixture
def hub(checkpoint, tmp_path):
    """The environment for a Hub that has our checkpoint, and refuses or cuts short two others."""

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            _, _, model, *_, file = self.path.split("/")
            path = checkpoint / file
            data = path.read_bytes() if path.is_file() else b""
            self.send_response(403 if model == "refused" else 200 if data else 404)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", f'"{zlib.crc32(data)}"')
            if not data:
                self.send_header("X-Error-Code", "EntryNotFound")
            cut = model == "cut" and file == "model.safetensors" and self.command == "GET"
            self.send_header("Content-Length", str(len(data := data[: 99 if cut else None])))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(data)

        do_GET = do_HEAD = answer

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    own = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "NO_PROXY": "127.0.0.1"}
    others = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    yield others | own | {"HF_HOME": str(tmp_path / "cache")}
    server.shutdown()


def test_a_download_carries_its_name_revision_and_licence(yakusu, hub, tmp_path):
    done = yakusu("import", "lab/toy", "--out", tmp_path / "m", env=hub)
    assert (done.returncode, done.stdout) == (0, "")
    assert json.loads((tmp_path / "m/model.json").read_text())["about"] == {
        "source": "lab/toy", "revision": COMMIT, "licence": "apache-2.0",
    }  # fmt: skip
    assert Translator(tmp_path / "m").translate("猫 犬。") == "dog cat."


@pytest.mark.parametrize(("name", "reason"), [("refused", "403"), ("cut", "model.safetensors")])
def test_a_refused_or_broken_download_gets_one_line(refusal, hub, tmp_path, name, reason):
    (tmp_path / "models").mkdir()
    message = refusal("import", f"lab/{name}", "--out", tmp_path / "models/m", env=hub)
    assert "cannot download" in message and reason in message
    assert not any((tmp_path / "models").iterdir())


def edit(file, **changes):
    def change(folder):
        (folder / file).write_text(json.dumps(json.loads((folder / file).read_text()) | changes))

    return change


def english_source(folder):
    (folder / "tokenizer_config.json").unlink()
    shutil.copy(folder / "target.spm", folder / "source.spm")


class Trap:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def pickled_code(folder):
    (folder / "model.safetensors").unlink()
    torch.save({"weight": Trap(folder.parent / "ran")}, folder / "pytorch_model.bin")


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (edit("config.json", model_type="t5"), "not a Marian model"),
        (edit("config.json", activation_function="mish"), "activation is mish"),
        (edit("config.json", decoder_ffn_dim=7), "differ in ffn_dim"),
        (edit("config.json", encoder_layers=3), "model.safetensors .* unreadable"),
        (edit("tokenizer_config.json", source_lang="de"), "de to en, not Japanese to English"),
        (edit("tokenizer_config.json", target_lang="fr"), "ja to fr"),
        (english_source, "does not translate Japanese"),
        (lambda folder: (folder / "vocab.json").unlink(), "has no vocab.json"),
        (lambda folder: (folder / "model.safetensors").unlink(), "no model.safetensors or pytorch"),
        (lambda folder: (folder / "config.json").write_text("<html>"), "config.json .* unreadable"),
        (
            lambda folder: (folder / "target.spm").write_text("version 1"),
            "target.spm .* unreadable",
        ),
        (lambda folder: os.truncate(folder / "model.safetensors", 9000), "unreadable"),
        (pickled_code, "pytorch_model.bin .* unreadable"),
        (shutil.rmtree, "neither a folder nor a name"),
    ],
)
def test_a_bad_checkpoint_is_refused_and_leaves_nothing(checkpoint, tmp_path, damage, reason):
    damage(folder := shutil.copytree(checkpoint, tmp_path / "hf"))
    with pytest.raises(YakusuError, match=reason) as refused:
        import_model(str(folder), tmp_path / "m")
    assert "\n" not in str(refused.value)
    assert set(tmp_path.iterdir()) <= {folder}


def test_an_existing_folder_is_left_alone(checkpoint, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(YakusuError, match="already exists"):
        import_model(str(checkpoint), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
