"""wirelint for Python programs."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from wirelint.catalog.interfaces import Catalog
from wirelint.dialects import DIALECTS
from wirelint.engine import lint
from wirelint.fixes import with_fixes
from wirelint.model.findings import Finding
from wirelint.project.catalogs import parse_catalog
from wirelint.project.workspace import Workspace
from wirelint.report import Level, Options
from wirelint.rules import RULES
from wirelint.wording import quote, suggest

CatalogSource = str | os.PathLike[str] | Mapping[str, Any] | list[dict[str, Any]]

# The last one used, so that a loop of attempts reads its catalogs once.
_recent: dict[tuple[str, ...], Workspace] = {}


def check(
    text: str | bytes,
    *,
    path: str | os.PathLike[str] | None = None,
    dialect: str | None = None,
    catalogs: Iterable[CatalogSource] | CatalogSource = (),
    select: Iterable[str] | None = None,
    ignore: Iterable[str] = (),
) -> list[Finding]:
    """The findings that `wirelint check` gives for a workflow's text.

    With a `path`, which need not exist, its extension decides between JSON and YAML, and the settings
    and catalogs around it apply. Each of `catalogs` is a file, a folder, or a catalog as parsed JSON.

    Raises `SetupError` for a broken catalog or settings file, and `ValueError` for an unknown rule or dialect.
    """
    if not isinstance(text, str | bytes):
        raise TypeError(f"check() takes the workflow's text, not a {type(text).__name__}; use json.dumps() first")
    if dialect is not None and dialect not in DIALECTS:
        raise ValueError(f"there is no dialect {quote(dialect)}; {suggest(dialect, DIALECTS)}")
    name = None if path is None else os.fspath(path)
    _, options = setup_for(name, catalogs)
    options = options._replace(
        levels={**options.levels, **selection(select, ignore)},
        dialect=dialect or options.dialect,
        is_named=True,
    )
    report = lint(text, name or "<text>", options)
    return with_fixes(report)


def setup_for(path: str | None, catalogs: Iterable[CatalogSource] | CatalogSource) -> tuple[Workspace, Options]:
    """What applies to a file, with the given catalogs first."""
    sources = [catalogs] if isinstance(catalogs, str | os.PathLike | Mapping) else list(catalogs)
    paths = tuple(os.path.abspath(each) for each in sources if not isinstance(each, Mapping | list))
    workspace = _workspace(paths)
    options = workspace.options_for(path)
    inline = [
        entry
        for each in sources
        if isinstance(each, Mapping | list)
        for entry in parse_catalog(json.dumps(each, indent=2), "<catalog>.json")
    ]
    return workspace, options._replace(catalog=Catalog([*inline, *options.catalog.entries])) if inline else options


def selection(select: Iterable[str] | None, ignore: Iterable[str]) -> dict[str, Level]:
    """The rules to turn off. A file that cannot be parsed is reported whatever is selected."""
    given = RULES if select is None else select, ignore
    selected, ignored = ([names] if isinstance(names, str) else list(names) for names in given)
    for name in (*selected, *ignored):
        if name not in RULES:
            raise ValueError(f"there is no rule {quote(name)}; {suggest(name, RULES)}")
    return {name: "off" for name in RULES if name in ignored or name not in (*selected, "syntax-error")}


def _workspace(catalog_paths: tuple[str, ...]) -> Workspace:
    workspace = _recent.get(catalog_paths)
    if workspace is None or workspace.has_changed():
        _recent.clear()
        workspace = _recent[catalog_paths] = Workspace(catalog_paths)
    return workspace
