"""Many files: which are checked, on how many cores, and what a terminal sees."""

import itertools
import json
import operator
import os
import pty
import signal
import subprocess
import sys
import termios
from contextlib import suppress
from types import SimpleNamespace

import pytest
import yaml

from support import EXAMPLES, half_typed, run, write_files
from wirelint.cli import parallel
from wirelint.cli.main import main
from wirelint.dialects import DIALECTS
from wirelint.dialects.sieve import may_be_workflow
from wirelint.engine import lint
from wirelint.report import Options
from wirelint.syntax.read import language_of, read

FAULTY = "nodes:\n  - {id: search, outputs: [hits]}\n  - {id: report, io_map: {found: $.search.outputs.hist}}\n"
SAMPLES = sorted(path for path in EXAMPLES.glob("*/*") if path.suffixes[0][1:] in DIALECTS)
CONFLICT = "<<<<<<< ours\n{line}\n=======\n{line}\n>>>>>>> theirs"
# The command, slowed so that a run is long on any machine.
SLOW = """
import multiprocessing, signal, sys, time
from wirelint.cli import check, main
multiprocessing.set_start_method("fork")  # So that the workers are slowed too.
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it as ignored.
work = check.Checker.__call__
check.Checker.__call__ = lambda *arguments: time.sleep(0.03) or work(*arguments)
sys.exit(main.main())
"""
# The first Ctrl-C comes after one result. The other items never end, so stopping the workers does not either.
STUCK = """
import contextlib, multiprocessing, signal, time
from concurrent.futures import ProcessPoolExecutor as Pool
from wirelint.cli.parallel import in_order
multiprocessing.set_start_method("fork")
signal.signal(signal.SIGINT, signal.default_int_handler)
shutdown = Pool.shutdown
Pool.shutdown = lambda pool, **_: print("stopping", flush=True) or shutdown(pool)
with contextlib.closing(in_order(time.sleep, [0, 600, 600], 2)) as results:
    next(results)
    signal.raise_signal(signal.SIGINT)
"""


def copies(number, text=FAULTY):
    return {f"d{index % 3}/f{index}.yaml": text for index in range(number)}


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_the_sieve_lets_through_all_that_is_recognised(path):
    text = path.read_text()
    root = read(text, language_of(path.name)).documents[0].root
    escaped = "".join(f"\\u{ord(char):04x}" if char in "sS" else char for char in json.dumps(root))
    variants = [
        ("x.json", escaped),
        ("x.json", json.dumps(root).encode("utf-16")),
        ("x.yaml", yaml.safe_dump(root, canonical=True)),
        *(("x.json", json.dumps(root | {key: None}).replace(f'"{key}": null', '"x": 1')) for key in root),
        *(("x.json", json.dumps(value)) for value in root.values()),
        *((f"x{path.suffix}", each) for each in half_typed(text)),
    ]
    assert lint(escaped, "x.json", Options()).dialect
    for name, content in variants:
        assert may_be_workflow(content, name) or not lint(content, name, Options(is_named=True)).dialect


def test_a_lock_file_is_not_parsed():
    lock = "packages:\n  visit-nodes-2:\n    type: module\n    about: Runs steps in a workflow of yours\n"
    assert not lint(lock, "pnpm-lock.yaml", Options()).source.documents


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_a_workflow_with_a_merge_conflict_is_reported_whatever_its_name(path):
    lines = path.read_text().split("\n")
    for number in range(0, len(lines), 3):
        text = "\n".join([*lines[:number], CONFLICT.format(line=lines[number]), *lines[number + 1 :]])
        found, named = (lint(text, f"x{path.suffix}", Options(is_named=each)).findings for each in (False, True))
        assert found == named != []


def test_only_broken_files_that_are_plainly_workflows_are_reported(tmp_path):
    files = {
        "by-name.asl.json": "{",
        "by-keys.json": '"StartAt": "a", "States": {}}',
        "chart.yaml": "{{- if .Values.on }}\nspec: [\n  StartAt: a\n  States: {{ .Values.states }}\n",
        "tsconfig.json": '{"cases": [{"StartAt": "a", "States": {}}], // A comment.\n}',
        "ci.yaml": "jobs:\n  a:\n    steps: [{run: x}\n",
    }
    write_files(tmp_path, files)
    found = json.loads(run("check", "--output-format", "json", cwd=tmp_path).stdout)
    assert {(each["path"], each["rule"]) for each in found} == {(name, "syntax-error") for name in list(files)[:2]}


def test_only_workflows_passes_over_named_files_as_a_folder_would(tmp_path):
    files = {"a.yaml": FAULTY, "old/b.yaml": FAULTY, "package.json": "{", "wirelint.toml": 'exclude = ["old/"]'}
    write_files(tmp_path, files)
    assert "Checked 1 file: 1 error." in run("check", "--only-workflows", *files, cwd=tmp_path).stdout


@pytest.mark.parametrize("arguments", [[], ["--output-format", "sarif"], ["--diff", "--unsafe-fixes"]])
def test_several_cores_give_the_same_output(tmp_path, arguments):
    write_files(tmp_path, copies(30))
    alone, together = (run("check", "--jobs", jobs, *arguments, cwd=tmp_path) for jobs in (1, 3))
    assert (alone.returncode, alone.stdout, alone.stderr) == (1, together.stdout, together.stderr)


def test_several_cores_fix_a_file_that_is_reached_twice(tmp_path):
    write_files(tmp_path, files := copies(6))
    (tmp_path / "link.yaml").symlink_to("d0/f0.yaml")
    assert run("check", "--jobs", 3, "--fix", "--unsafe-fixes", cwd=tmp_path).returncode == 0
    assert {(tmp_path / name).read_text() for name in files} == {FAULTY.replace("hist", "hits")}
    assert (tmp_path / "link.yaml").is_symlink()


def test_an_error_in_a_worker_comes_after_the_same_findings(tmp_path):
    write_files(tmp_path, copies(30) | {"d2/wirelint.catalog.yaml": "nodes: ["})
    alone, together = (run("check", "--jobs", jobs, cwd=tmp_path) for jobs in (1, 3))
    assert (together.returncode, together.stdout, together.stderr) == (2, alone.stdout, alone.stderr)


def test_workers_that_are_not_forked_give_the_same_output(tmp_path):
    write_files(tmp_path, copies(4))
    program = (
        "import multiprocessing; from wirelint.cli import check, main; multiprocessing.set_start_method('spawn');"
        "check.Checker.__call__ = None; main.main(['check', '--jobs', '2'])"  # So only the workers can do it.
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == run("check", cwd=tmp_path).stdout


@pytest.mark.parametrize(("seconds", "is_shared"), [(0.001, False), (0.02, True)])
def test_workers_start_only_when_they_pay(monkeypatch, seconds, is_shared):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
    monkeypatch.setattr(parallel, "time", SimpleNamespace(monotonic=itertools.count(0, seconds).__next__))
    assert (set(parallel.in_order(operator.call, [os.getpid] * 50, None)) != {os.getpid()}) == is_shared


def test_the_work_of_a_worker_that_dies_is_done_again():
    # Text for `eval`, since a worker that is not forked cannot import this module.
    dying = f"5 if (os := __import__('os')).getpid() == {os.getpid()} else os._exit(1)"
    assert list(parallel.in_order(eval, [*"01234", dying, *"678"], 2)) == list(range(9))


@pytest.mark.parametrize(("send", "number", "status"), [(os.killpg, signal.SIGINT, 130), (os.kill, signal.SIGKILL, -9)])
def test_an_interrupted_run_is_quiet_and_leaves_no_worker(tmp_path, send, number, status):
    write_files(tmp_path, copies(100))
    command = [sys.executable, "-u", "-c", SLOW, "check", "--jobs", "2"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=-1, stderr=-1, start_new_session=True) as process:
        process.stdout.readline()
        send(process.pid, number)
        _, errors = process.communicate(timeout=30)  # It returns when no worker holds the pipes.
    assert (process.returncode, errors) == (status, b"")


def test_a_second_ctrl_c_ends_the_wait_for_the_workers():
    with subprocess.Popen([sys.executable, "-c", STUCK], stdout=-1, stderr=-1, start_new_session=True) as process:
        try:
            process.stdout.readline()
            while process.poll() is None:  # Python misses a signal that comes just as it starts to wait.
                process.send_signal(signal.SIGINT)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(1)
            _, errors = process.communicate(timeout=30)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert (process.returncode, errors) == (130, b"")


def on_terminal(command, cwd, **variables):
    reader, writer = pty.openpty()
    termios.tcsetwinsize(writer, (24, 100))
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    shown = b""
    with subprocess.Popen([sys.executable, *command], cwd=cwd, stdout=writer, stderr=writer, env=environment):
        os.close(writer)
        with suppress(OSError):
            while chunk := os.read(reader, 65536):
                shown += chunk
    os.close(reader)
    return shown.decode()


def test_a_long_run_on_a_terminal_shows_progress_and_wipes_it(tmp_path):
    write_files(tmp_path, copies(30))
    command = ["-c", SLOW, "check", "--jobs", "1"]
    shown = on_terminal(command, tmp_path, NO_COLOR="1")
    piped = subprocess.run([sys.executable, *command], cwd=tmp_path, capture_output=True, text=True)
    assert "/30 [" in shown
    assert [line.rpartition("\r")[2] for line in shown.split("\r\n")] == piped.stdout.split("\n")
    assert piped.stderr == ""


@pytest.mark.parametrize("name", ["text", "concise"])
def test_a_terminal_gets_colour(tmp_path, name):
    write_files(tmp_path, copies(2))
    assert "\x1b[1;31merror" in on_terminal(["-m", "wirelint", "check", "--output-format", name], tmp_path)


def test_one_file_imports_nothing_that_serves_many(tmp_path):
    write_files(tmp_path, {"a.yaml": FAULTY})
    program = "import sys; from wirelint.cli.main import main; main(['check', 'a.yaml']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True).stdout
    for name in ("tqdm", "multiprocessing", "pathspec", "cli.formats", "sieve", "suppression.", "fixes.listing"):
        assert name not in loaded


def test_the_summary_of_fixing(tmp_path):
    def summary(*arguments):
        done = run("check", "--unsafe-fixes", "--output-format", "json", *arguments, cwd=tmp_path)
        return [line for line in done.stderr.splitlines() if "interface" not in line]

    write_files(tmp_path, copies(2) | {"stuck.flow.json": "{"})
    assert summary() == ["Checked 3 files: 3 errors.", "--fix --unsafe-fixes can mend 2."]
    assert "can mend" not in run("check", cwd=tmp_path).stdout
    assert summary("--diff") == ["Checked 3 files: would fix 2 findings in 2 files, leaving 1 error."]
    assert summary("--fix", "d0") == ["Checked 1 file: fixed 1 finding in 1 file, leaving none."]


def test_a_bug_in_a_fix_is_confined_to_its_file(tmp_path, monkeypatch, capsys):
    write_files(tmp_path, copies(2))
    monkeypatch.setattr("wirelint.fixes.listing.Fixer.proposals", lambda *_: 1 / 0)
    monkeypatch.setattr("gc.set_threshold", lambda *_: None)
    assert main(["check", str(tmp_path), "--fix", "--output-format", "gitlab"]) == 1
    rules = [each["check_name"] for each in json.loads(capsys.readouterr().out)]
    assert rules == ["internal-error", "unresolved-reference"] * 2
