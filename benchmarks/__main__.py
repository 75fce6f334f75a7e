import argparse
import compileall
import tempfile
from importlib import import_module
from pathlib import Path

from .corpora import DATA

COMPARISONS = (
    "engines",
    "scale",
    "compact",
    "tokenizing",
    "concordancing",
    "text",
    "models",
    "cleaning",
)
SUITES = (
    *(f"{name}:{corpus}" for name in COMPARISONS for corpus in ("go", "manuals")),
    "engines:kernel",
    "scale:kernel",
    "large",
    "growth",
    "shapes",
    "lookup",
    "lookup:dictionary",
    "sampling",
    "sampling:kernel",
    "originals",
    "originals:kernel",
    "compact:text",
    "compact:forms",
    "serving",
    "everything",
    "everything:folder",
    "everything:kernel",
    "huge",
    "bias",
    "structure",
    "leaks",
    "copies",
    "markup",
    "reading",
    "reading:kernel",
)
HEADING = ["Work", "mmmonkey", "Peer", "Result", "Target", ""]


def main() -> None:
    parser = argparse.ArgumentParser("benchmarks/run", description="Prints Markdown tables.")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"{', '.join(SUITES)}; or all")
    # As an installation does. If Python may not write bytecode, every process would compile anew.
    compileall.compile_dir(Path(__file__).parents[1] / "mmmonkey", quiet=1)
    DATA.mkdir(parents=True, exist_ok=True)
    for suite in parser.parse_args().suites or SUITES:
        name, *choices = suite.split(":")
        module = import_module(f"{__package__}.{name}")
        heading = getattr(module, "HEADING", HEADING)
        print(f"\n{module.__doc__}\n\n| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
        with tempfile.TemporaryDirectory(dir=DATA) as folder:
            for row in module.rows(Path(folder).resolve(), *choices):
                print(row, flush=True)


if __name__ == "__main__":
    main()
