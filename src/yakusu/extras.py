"""Optional dependencies."""

from importlib.util import find_spec

from yakusu.errors import YakusuError

_MODULES = {
    "train": ("torch", "onnx", "filelock", "matplotlib"),
    "serve": ("fastapi", "fastapi_offline", "httptools", "python_multipart", "uvicorn"),
    "import": ("torch", "onnx", "huggingface_hub"),
    "ctranslate2": ("ctranslate2",),
}


def require(extra: str, purpose: str) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        raise YakusuError(
            f"{purpose} needs the [{extra}] extra: in yakusu's folder, run pip install '.[{extra}]'"
        )
