"""A checkpoint's files, in a folder or on the Hugging Face Hub."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, metadata_load
from huggingface_hub.errors import EntryNotFoundError, HfHubHTTPError, LocalEntryNotFoundError

from yakusu.errors import YakusuError

_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.-]+")


class Checkpoint:
    def __init__(self, source: str, revision: str | None) -> None:
        folder = Path(source).expanduser()
        self._folder = folder if folder.is_dir() else None
        if not (self._folder or _HUB_NAME.fullmatch(source)):
            raise YakusuError(f"{source} is neither a folder nor a name like owner/model")
        self.name, self._revision = source, revision
        self.config = self.json("config.json")

    def find(self, file: str) -> Path | None:
        if self._folder:
            return path if (path := self._folder / file).is_file() else None
        try:
            path = Path(hf_hub_download(self.name, file, revision=self._revision))
        except Exception as error:  # its HTTP client's own errors come through as they are
            # A refusal or a dead network is reported as a file that is not in the local cache.
            unanswered = isinstance(error, LocalEntryNotFoundError)
            if isinstance(error, EntryNotFoundError) and not unanswered:
                return None
            raise YakusuError(f"cannot download {file} of {self.name}: {_why(error)}") from None
        # The cache names a snapshot by its commit, which the other files must come from too.
        self._revision = path.parent.name
        return path

    @contextmanager
    def reading(self, *files: str) -> Iterator[Path]:
        """The first of `files` that exists. What goes wrong in the block is put down to it."""
        path = next(filter(None, map(self.find, files)), None)
        if not path:
            raise YakusuError(f"{self.name} has no {' or '.join(files)}")
        try:
            yield path
        except YakusuError:
            raise
        except Exception as error:  # each of five parsers has errors of its own
            reason = type(error).__name__ + ": " + str(error).split("\n")[0][:80]
            raise YakusuError(f"{path.name} of {self.name} is unreadable ({reason})") from None

    def json(self, file: str) -> dict[str, Any]:
        with self.reading(file) as path:
            return dict(json.loads(path.read_bytes()))

    def credit(self) -> dict[str, str | None]:
        """Where the model came from. Of a folder only the name is kept, as its path is private."""
        licence = None
        if self.find("README.md"):
            with self.reading("README.md") as path:
                licence = (metadata_load(path) or {}).get("license")
        name = self._folder.resolve().name if self._folder else self.name
        return {"source": name, "revision": self._revision, "licence": licence and str(licence)}


def _why(error: BaseException) -> str:
    if isinstance(error, HfHubHTTPError):
        status = error.response.status_code
        unknown = ", as it does for a wrong name or revision" * (status in (401, 404))
        return f"the server answered {status}{unknown}"
    if error.__cause__:
        return _why(error.__cause__)
    return str(error).split("\n")[0] or type(error).__name__
