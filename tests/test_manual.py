"""Every command and example in the README and the manual, run page by page on tiny files."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path

import openpyxl
import pytest
from corpus.corpus_samples import tmx
from documents.fakes import docx
from markdown_it import MarkdownIt
from toy import TINY, toy_pairs, write_pairs

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
TINY_MODEL = ROOT / "tests/runtime/stored/format-1-transformer"
# Installing is what ./check has just done.
SETTING_UP = re.compile(r"pip install|python3 -m venv|\./check")


def blocks(page):
    tokens = MarkdownIt().parse(page.read_text("utf-8"))
    return [(t.info, t.content) for t in tokens if t.type == "fence" and t.info in ("sh", "python")]


def furnish(folder, examples):
    """The files that the examples take for granted."""
    pairs = toy_pairs(80)
    for name in ("pairs", "cache/corpora/tatoeba/train", "test", "dev"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_pairs(folder / f"{name}.tsv", pairs[:10] if name in ("test", "dev") else pairs)
    subtitles = "1\n00:00:01,000 --> 00:00:02,000\n雨です。\n"
    texts = {"film.srt": subtitles, "film.ja.srt": subtitles, "japanese.txt": "雨です。\n"}
    texts |= {"names.csv": "猫,moggy\n", "memory.tmx": tmx(pairs), "tiny.toml": TINY}
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    (folder / "report.docx").write_bytes(docx("<w:p><w:r><w:t>雨です。</w:t></w:r></w:p>"))
    (book := openpyxl.Workbook()).active.append(["猫", "moggy"])
    book.save(folder / "terms.xlsx")
    if "--out my-model" not in examples:
        shutil.copytree(TINY_MODEL, folder / "my-model")
    if "yakusu import" in examples:
        from marian_checkpoints import new_model, write_tokenizer

        checkpoint = folder / "Helsinki-NLP/opus-mt-ja-en"  # a folder is taken before a Hub name
        new_model(write_tokenizer(checkpoint, pairs, 99), 16, 1, 2).save_pretrained(checkpoint)


def shortened(command):
    if "--minutes" not in command:
        return command
    budget = "--minutes 1 --steps 2" + " --config tiny.toml" * ("--from" not in command)
    return re.sub(r"--minutes \d+", budget, command)


class Terminal:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.port = folder, stack, 0
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        own = {"PATH": path, "YAKUSU_CACHE": str(folder / "cache"), "HF_HUB_OFFLINE": "1"}
        self.options = {"cwd": folder, "env": os.environ | own | {"no_proxy": "127.0.0.1"}}

    def run(self, *command):
        command = [part.replace(":5000", f":{self.port}") for part in command]
        done = subprocess.run(command, capture_output=True, text=True, timeout=200, **self.options)
        assert done.returncode == 0 and '"error"' not in done.stdout, (command, done)

    def type(self, command):
        if "yakusu serve" in command:
            self._serve(command)
        elif command.startswith("torchrun"):
            with socket.create_server(("127.0.0.1", 0)) as free:
                options = f"--master-addr 127.0.0.1 --master-port {free.getsockname()[1]}"
            self.run("bash", "-c", shortened(command).replace("torchrun", f"torchrun {options}"))
        else:
            self.run("bash", "-c", shortened(command))

    def _serve(self, command):
        words = ["env", *command.split(), "--port", "0"]
        server = subprocess.Popen(words, stderr=subprocess.PIPE, text=True, **self.options)
        self.stack.enter_context(server)
        self.stack.callback(server.terminate)
        self.port = re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1]


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p)], ids=lambda page: page.name)
def test_a_pages_examples_run(page, tmp_path):
    furnish(tmp_path, "".join(code for _, code in blocks(page)))
    with ExitStack() as stack:
        terminal = Terminal(tmp_path, stack)
        for language, code in blocks(page):
            if language == "python":
                (tmp_path / "example.py").write_text(code.replace(":5000", f":{terminal.port}"))
                terminal.run(sys.executable, "example.py")
                continue
            commands = (line.split(" #")[0].strip() for line in code.splitlines())
            for command in commands:
                if not SETTING_UP.match(command):
                    terminal.type(command)


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "src/yakusu/bundled/README.md"], ids=lambda page: page.name
)
def test_a_pages_links_and_extras_exist(page):
    text = page.read_text("utf-8")
    for path, _, anchor in (link.partition("#") for link in re.findall(r"\]\(([^:)]+)\)", text)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall("(?m)^#+ (.+)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert set(re.findall(r"\.\[(\w+)\]", text)) <= project["optional-dependencies"].keys()
