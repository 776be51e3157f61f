"""Reading users' text files, and writing results whole or not at all."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from yakusu.errors import YakusuError

# Left to choose among every codec, the detector mistakes short Japanese files for others.
_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp"]
_LINE_END = re.compile(r"\r\n|\r|\n")


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of a file's bytes, without a byte-order mark. `name` is for messages."""
    if encoding is None:
        from charset_normalizer import from_bytes

        match = from_bytes(data, cp_isolation=_ENCODINGS).best()
        if match is None:
            raise YakusuError(
                f"{name} is not text in UTF-8, UTF-16, Shift_JIS or EUC-JP; "
                "if it is text, name its encoding with --encoding"
            )
        encoding = match.encoding
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise YakusuError(f"--encoding {encoding} is not a known text encoding") from None
    except UnicodeDecodeError as error:
        raise YakusuError(
            f"{name}: byte {error.start} is not {encoding}; name the right one with --encoding"
        ) from None


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, this keeps U+2028, U+0085 and form feed inside their line."""
    lines = _LINE_END.split(text)
    return lines[:-1] if lines[-1] == "" else lines


def check_target(target: Path, *sources: Path) -> None:
    """Refuse an output file that would replace an input, or that cannot be written."""
    if target.exists() and any(source.exists() and target.samefile(source) for source in sources):
        raise YakusuError(f"{target} is the input file; name another for the output")
    if target.exists() and not target.is_file():
        raise YakusuError(f"cannot write {target}: it is not a regular file")
    if not target.resolve().parent.is_dir():
        raise YakusuError(f"cannot write {target}: its folder does not exist")


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yield a free name beside `path`; the file or folder made there then takes its place."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    try:
        yield draft
        draft.replace(path)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        draft.unlink(missing_ok=True)


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """As `written_whole`, for an `--out` that must not exist yet, or be an empty folder."""
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise YakusuError(f"{out} already exists; choose a new --out")
    out.resolve().parent.mkdir(parents=True, exist_ok=True)
    with written_whole(out.resolve()) as draft:
        yield draft
