"""What a plan is built for: a dialect, with a project's catalogs and mappings."""

import json
import os
from collections.abc import Iterable, Sequence

from wirelint.api import CatalogSource, setup_for
from wirelint.dialects.skeleton import BUILDABLE, Sketch, skeleton_of
from wirelint.engine import lint
from wirelint.project.disk import SetupError
from wirelint.report import Options, Report
from wirelint.syntax.read import Language
from wirelint.wording import quote, suggest

Catalogs = Iterable[CatalogSource] | CatalogSource
Folder = str | os.PathLike[str] | None


class Target:
    """The catalogs, mappings and settings around `folder` apply. Raises `SetupError` if one of them is broken."""

    def __init__(self, dialect: str = BUILDABLE[0], catalogs: Catalogs = (), folder: Folder = None) -> None:
        if dialect not in BUILDABLE:
            raise ValueError(f"wirelint cannot build the dialect {quote(dialect)}; {suggest(dialect, BUILDABLE)}")
        folder = None if folder is None else os.path.abspath(folder)
        workspace, options = setup_for(folder and os.path.join(folder, "untitled"), catalogs)
        self.dialect = dialect
        self.skeleton = skeleton_of(dialect)
        self.catalog = options.catalog
        self.mappings = workspace.mappings_of(folder)
        # A project may make the builder stricter. A rule that it turns off still has to hold, or a run would fail.
        levels = {rule: level for rule, level in options.levels.items() if level == "error"}
        self._options = Options(self.catalog, levels, dialect, is_named=True, load_mappings=lambda: self.mappings)
        self.notation = self.sketched("", ()).workflows[0].notation
        self.types = self.notation.node_types(self.catalog)

    def require_types(self) -> None:
        if not self.types:
            raise SetupError("no catalog was found; describe node types in wirelint.catalog.yaml, or pass --catalog")

    def sketched(self, goal: str, nodes: Sequence[Sketch]) -> Report:
        """Drafts are JSON whatever the result is to be, since that is the quicker to read."""
        return self.lint(json.dumps(self.skeleton.document(goal, nodes), indent=1), "json")

    def lint(self, text: str, language: Language, path: str = "<workflow>") -> Report:
        return lint(text, path, self._options._replace(language=language))
