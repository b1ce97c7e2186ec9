"""Files that change while they are being read or replaced."""

import errno
import fcntl
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import write_files
from wirelint import SetupError
from wirelint.project.files import replace_file
from wirelint.project.workspace import Workspace

CATALOG = {"nodes": {"fetch": {"outputs": ["body"]}}}


def test_of_two_edits_at_once_the_second_is_refused(tmp_path, monkeypatch):
    (path := tmp_path / "a.yaml").write_bytes(b"old")
    replace, flock, cannot_go_on, rivals = os.replace, fcntl.flock, threading.Event(), []

    def replace_after_a_rival(*paths):
        monkeypatch.setattr(os, "replace", replace)
        monkeypatch.setattr(fcntl, "flock", lambda *arguments: cannot_go_on.set() or flock(*arguments))
        rivals.append(pool.submit(replace_file, str(path), b"second", expected=b"old"))
        rivals[0].add_done_callback(lambda _: cannot_go_on.set())
        cannot_go_on.wait()
        replace(*paths)

    monkeypatch.setattr(os, "replace", replace_after_a_rival)
    with ThreadPoolExecutor() as pool:
        replace_file(str(path), b"first", expected=b"old")
    with pytest.raises(SetupError, match="changed while it was being edited"):
        rivals[0].result()
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"first"]


def test_a_folder_that_another_program_keeps_locked_is_not_waited_for_without_end(tmp_path, monkeypatch):
    (path := tmp_path / "a.yaml").write_bytes(b"old")
    monkeypatch.setattr("wirelint.project.files._SECONDS_FOR_A_LOCK", 0.05)
    fcntl.flock(descriptor := os.open(tmp_path, os.O_RDONLY), fcntl.LOCK_EX)
    replace_file(str(path), b"new", expected=b"old")
    os.close(descriptor)
    assert path.read_bytes() == b"new"


def refuse_lock(*_):
    raise OSError(errno.ENOLCK, "No locks available")


@pytest.mark.parametrize(("name", "value"), [("fcntl.flock", refuse_lock), ("sys.platform", "win32")])
def test_a_file_is_replaced_where_there_are_no_locks(tmp_path, monkeypatch, name, value):
    (path := tmp_path / "a.yaml").write_bytes(b"old")
    with monkeypatch.context() as patch:
        patch.setattr(name, value)
        replace_file(str(path), b"new", expected=b"old")
    assert path.read_bytes() == b"new"


def test_a_second_look_at_a_changed_catalog_does_not_hide_the_change(tmp_path):
    write_files(tmp_path, {"wirelint.catalog.json": CATALOG})
    workspace = Workspace()
    workspace.options_for(str(tmp_path / "a.yaml"))
    write_files(tmp_path, {"wirelint.catalog.json": {"nodes": {}}})
    workspace.options_for(str(tmp_path / "below/b.yaml"))
    assert workspace.has_changed()


@pytest.mark.parametrize("name", [".", "below"])
def test_a_catalog_added_just_after_its_folder_was_listed_is_noticed(tmp_path, monkeypatch, name):
    write_files(tmp_path, {"below/a.json": CATALOG})
    os.utime(late := tmp_path / name, (0, 0))  # So that the change shows, however coarse the clock.
    walk = os.walk

    def walk_and_add(top):
        for listing in walk(top):
            if late.samefile(listing[0]):
                write_files(late, {"late.json": CATALOG})
            yield listing

    monkeypatch.setattr(os, "walk", walk_and_add)
    workspace = Workspace([str(tmp_path)])
    workspace.options_for(None)
    assert workspace.has_changed()
