"""`yakusu import`."""

import os
import sys
from pathlib import Path

import click

from yakusu.cli import options
from yakusu.extras import require


@click.command("import")
@click.argument("source")
@options.out
@click.option("--revision", help="A branch, tag or commit on the Hub. [default: main]")
@click.option("--fp32", is_flag=True, help="Keep the weights whole: four times the size, and slow.")
def import_(source: str, out: Path, revision: str | None, fp32: bool) -> None:
    """Make a model folder of a Marian model: a Hugging Face name, or a folder in that form.

    Example: yakusu import Helsinki-NLP/opus-mt-ja-en --out opus
    """
    require("import", "importing")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import logging

    from yakusu.models.marian import import_model

    # It would report each of its retries, ahead of our one line.
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    import_model(source, out, revision=revision, int8=not fp32)
    print(f"Wrote {out}.", file=sys.stderr)
