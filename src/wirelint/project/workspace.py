"""The options for any file, from the settings and catalogs around it. The command and the server share this."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from wirelint.catalog.interfaces import Catalog, CatalogEntry
from wirelint.model.mappings import KnownMappings
from wirelint.project.catalogs import CATALOG_NAMES, MAPPINGS, load_catalogs
from wirelint.project.disk import Disk, SetupError
from wirelint.project.settings import Settings, settings_in
from wirelint.report import Options, Report, SupportKind

_REPOSITORY_MARKS = (".git", ".hg", ".jj")


class Workspace:
    """A view of the disk at one time. Make a new one when `has_changed`."""

    def __init__(self, catalog_paths: Sequence[str] = ()) -> None:
        self.notes: list[str] = []
        self._disk = Disk()
        self._catalog_paths = catalog_paths
        self._settings: dict[str, Settings] = {}
        self._entries: dict[str, list[CatalogEntry]] = {}
        self._mappings: dict[str | None, KnownMappings] = {}
        self._catalogs: dict[str | None, Catalog] = {}

    def has_changed(self) -> bool:
        return self._disk.has_changed()

    def options_for(self, path: str | None) -> Options:
        """Text without a path has no settings, and only the catalogs that were given."""
        if path is None:
            return Options(self._catalog_of(None), load_mappings=partial(self._sound_mappings, None))
        path = os.path.abspath(path)
        folder = os.path.dirname(path)
        settings = self.settings_of(folder)
        ignores, check_support = settings.ignores_of(path), self._support_check(path, settings)
        try:
            catalog = self._catalog_of(folder)
        except SetupError as error:
            if not any(os.path.abspath(finding.path) == path for finding in error.findings):
                raise
            catalog = Catalog()  # This is the broken catalog itself, and its own check will say so.
        if schemas := settings.schemas_of(path):
            from wirelint.project.declared import declared_entry

            catalog = Catalog([*catalog.entries, declared_entry(schemas, settings.folder, self._disk)])
        mappings = partial(self._sound_mappings, folder)
        dialect = None if _kind_by_name(path) else settings.dialect_of(path)
        return Options(
            catalog, settings.levels, dialect, load_mappings=mappings, ignores=ignores, check_support=check_support
        )

    def _support_check(self, path: str, settings: Settings) -> Callable[[Report], None] | None:
        listed = (os.path.join(os.path.abspath(each), "") for each in (*self._catalog_paths, *settings.catalogs))
        if not (kind := _kind_by_name(path)) and not (path + os.sep).startswith(tuple(listed)):
            return None
        from wirelint.project.support_files import check_support_file

        return partial(check_support_file, path=path, expected=kind)

    def mappings_of(self, folder: str | None) -> KnownMappings:
        """From the files among the catalogs, beside them, and in the folder or above it. Raises if one is damaged."""
        from wirelint.project.mappings import MAPPING_NAMES, load_mappings

        if folder not in self._mappings:
            entries = self._catalog_of(folder).entries
            folders = [
                *(self._project_folders(folder) if folder else ()),
                *(os.path.dirname(e.path) for e in entries if e.path),
            ]
            nearby = (os.path.join(each, name) for each in dict.fromkeys(folders) for name in MAPPING_NAMES)
            paths = [
                *(entry.path for entry in entries if entry.format_name == MAPPINGS),
                *filter(self._disk.exists, nearby),
            ]
            self._mappings[folder] = load_mappings(paths, self._disk.read)
        return self._mappings[folder]

    def _sound_mappings(self, folder: str | None) -> KnownMappings:
        """Fixes can be listed without them."""
        try:
            return self.mappings_of(folder)
        except SetupError as error:
            self.notes += [] if error.headline in self.notes else [error.headline]
            return KnownMappings()

    def store_of(self, folder: str) -> str:
        """Where approved mappings go: the nearest such file, or else a new one at the top of the project."""
        from wirelint.project.mappings import STORE_NAME

        top = repository_of(folder) or self.settings_of(folder).folder or folder
        stores = (os.path.join(each, STORE_NAME) for each in self._project_folders(folder))
        return next(filter(os.path.exists, stores), os.path.join(top, STORE_NAME))

    def excludes(self, path: str) -> bool:
        path = os.path.abspath(path)
        return self.settings_of(os.path.dirname(path)).excludes(path)

    def settings_of(self, folder: str) -> Settings:
        """The nearest, for an absolute folder."""
        if folder not in self._settings:
            parent = os.path.dirname(folder)
            own = settings_in(folder, self._disk)
            self._settings[folder] = own or (self.settings_of(parent) if parent != folder else Settings())
        return self._settings[folder]

    def _catalog_of(self, folder: str | None) -> Catalog:
        """Those that were given win over those in the settings, and those over the ones found, nearest first."""
        if folder not in self._catalogs:
            paths = [*self._catalog_paths]
            if folder is not None:
                paths += self.settings_of(folder).catalogs
                nearby = (os.path.join(each, name) for each in self._project_folders(folder) for name in CATALOG_NAMES)
                paths += filter(self._disk.exists, nearby)
            for path in paths:
                if path not in self._entries:
                    self._entries[path] = load_catalogs(path, self._disk, self.notes)
            self._catalogs[folder] = Catalog(entry for path in paths for entry in self._entries[path])
        return self._catalogs[folder]

    def _project_folders(self, folder: str) -> list[str]:
        """From the folder up to the top of its repository; outside one, up to its settings."""
        folders = list(upwards(folder))
        top = repository_of(folder) or self.settings_of(folder).folder
        return folders[: folders.index(top) + 1] if top else folders


def _kind_by_name(path: str) -> SupportKind | None:
    name = os.path.basename(path)
    if name.endswith("mappings.json"):
        from wirelint.project.mappings import MAPPING_NAMES

        return "mapping file" if path.endswith(tuple(os.sep + each for each in MAPPING_NAMES)) else None
    return "catalog" if name in CATALOG_NAMES else None


def upwards(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def repository_of(folder: str) -> str | None:
    marked = (
        each for each in upwards(folder) if any(os.path.exists(os.path.join(each, mark)) for mark in _REPOSITORY_MARKS)
    )
    return next(marked, None)
