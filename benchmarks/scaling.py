"""Each feature at 20, 200 and 2,000 nodes, through the real command and the real server.

Words after `scaling` choose the samples whose names hold them.
"""

import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.chains import CATALOG
from benchmarks.measuring import BIN, Cost, Server, print_table, run_command, write_document
from benchmarks.workflows import SAMPLES, Sample, plan

SIZES = (20, 200, 2000)
_TIMES = 3
_COMMANDS = {
    "`check`": ("check", "--exit-zero"),
    "`--fix`": ("check", "--exit-zero", "--fix", "--unsafe-fixes"),
    "`graph`": ("graph",),
}
_REQUESTS = {"Completion": "completion", "Hover": "hover", "Rename": "rename", "Code actions": "codeAction"}
Costs = dict[str, float]


def main() -> None:
    chosen = [each for each in SAMPLES if not sys.argv[1:] or any(word in each.name for word in sys.argv[1:])]
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_document(folder / "wirelint.catalog.json", CATALOG)
        print("CPU milliseconds at 20 / 200 / 2,000 nodes, and the most that ten times the size cost.\n")
        for heading, measure in (_COMMANDS, _command_costs), (("Edit", *_REQUESTS), _server_costs):
            print_table(("Workflow", *heading, "Growth"), (_row(each, folder, measure) for each in chosen))
        print_table(("Dialect", "`build`", "Growth"), (_build_row(each, folder) for each in ("flow", "akd", "pflow")))


def _row(sample: Sample, folder: Path, measure: Callable[[Sample, Path, str], Costs]) -> Iterator[str]:
    path = folder / sample.file_name
    yield sample.name
    yield from _cells([measure(sample, path, _text_of(sample, path, size)) for size in SIZES])


def _build_row(dialect: str, folder: Path) -> Iterator[str]:
    plans = [write_document(folder / f"plan{size}.json", plan(size)) for size in SIZES]
    command = [BIN / "wirelint", "build", "--dialect", dialect, "--force", "-o", folder / "built.json"]
    yield dialect
    yield from _cells([{"build": _least(lambda: run_command([*command, each]))} for each in plans])  # noqa: B023


def _cells(by_size: list[Costs]) -> Iterator[str]:
    series = [[costs[work] for costs in by_size] for work in by_size[0]]
    yield from (" / ".join(f"{cost:,.0f}" for cost in each) if all(each) else "refused" for each in series)
    yield f"{max(max(middle / small, large / middle) for small, middle, large in filter(all, series)):.0f}"


def _least(work: Callable[[], Cost]) -> float:
    return min(work().cpu for _ in range(_TIMES))


def _text_of(sample: Sample, path: Path, size: int) -> str:
    text = write_document(path, sample.make(size)).read_text()
    third = text.index("\n", len(text) // 3)
    return f'{text[:third]}\n  "half typed: [{text[third:]}' if sample.is_broken else text


def _command_costs(sample: Sample, path: Path, text: str) -> Costs:
    def run(arguments: tuple[str, ...]) -> Cost:
        path.write_text(text)
        return run_command([BIN / "wirelint", *arguments, path])

    return {work: _least(lambda: run(arguments)) for work, arguments in _COMMANDS.items()}  # noqa: B023


def _server_costs(sample: Sample, path: Path, text: str) -> Costs:
    """Each request follows an edit, so none finds an answer that an earlier one left."""
    places, typos = (
        [each.end() for each in re.finditer(pattern or sample.reference, text)] for pattern in ("", sample.typo)
    )
    place, typo = places[(len(places) - 1) // 2], typos[-1]
    # Nothing is renamed in a file that cannot be read in full.
    requests = {work: method for work, method in _REQUESTS.items() if not (sample.is_broken and method == "rename")}
    samples: dict[str, list[float]] = {work: [] for work in ("Edit", *_REQUESTS)}
    with Server([BIN / "wirelint-lsp"], pulls=True) as server:
        server.open(path, f"{text[:typo]}x{text[typo:]}")
        for work, method in list(requests.items()) * _TIMES:
            samples["Edit"].append(server.time(lambda: server.type(typo, "x")).cpu)
            at = server.position(typo if method == "codeAction" else place)
            params = {
                "textDocument": server.document,
                "position": at,
                "newName": "step_renamed",
                "range": {"start": at, "end": at},
                "context": {"diagnostics": [], "triggerKind": 1},
            }
            samples[work].append(server.time(lambda: server.request(f"textDocument/{method}", **params)).cpu)  # noqa: B023
    return {work: min(costs, default=0) for work, costs in samples.items()}
