"""The command line. Each command imports what it needs late, so that starting stays quick."""

import gc
import os
import sys
import warnings
from typing import NoReturn

import click

from yakusu.cli import (
    corpus,
    evaluate,
    explain,
    export,
    import_,
    reproduce,
    serve,
    train,
    translate,
)
from yakusu.errors import YakusuError

app = click.Group(
    "yakusu",
    [
        translate.translate,
        explain.explain,
        serve.serve,
        train.train,
        evaluate.evaluate,
        reproduce.reproduce,
        corpus.app,
        import_.import_,
        export.export,
    ],
    help="Japanese-to-English neural machine translation, offline.\n\n"
    'Example: yakusu translate "猫が好きです。"',
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def main() -> NoReturn:
    # Importing makes many objects and no garbage, and a short command is mostly importing.
    gc.set_threshold(100_000)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    warnings.formatwarning = lambda message, *_, **__: f"yakusu: warning: {message}\n"
    try:
        # Not `app()`, which would follow an error with usage text, and Ctrl-C with "Aborted!".
        with app.make_context("yakusu", sys.argv[1:] or ["--help"]) as context:
            app.invoke(context)
        sys.stdout.flush()
        status = 0
    except click.exceptions.Exit as request:
        status = request.exit_code
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except YakusuError as error:
        _fail(str(error))
    except BrokenPipeError:
        # Python flushes once more on its way out, and would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except OSError as error:
        reason = error.strerror or str(error)
        _fail(f"{error.filename}: {reason}" if error.filename else reason)
    except KeyboardInterrupt:
        status = 130
    gc.freeze()  # nor need they be searched on the way out
    sys.exit(status)


def _fail(message: str, status: int = 1) -> NoReturn:
    print(message if message.startswith("Usage:") else f"yakusu: {message}", file=sys.stderr)
    sys.exit(status)
