"""Reads the settings and the site's config. While either is broken, search goes on as it was."""

from typing import NamedTuple

from ..base.findings import Finding
from ..config.settings import Settings, resolve
from ..sites.layout import Layout, detect
from ..storage.disk import Disk


class Configuration(NamedTuple):
    settings: Settings
    layout: Layout
    """That by which the pages are read."""
    detected: Layout
    """That of the files as they are, whose inputs are the ones to watch."""
    problems: tuple[Finding, ...]

    @property
    def identity(self) -> tuple[Settings, str]:
        return self.settings, self.layout.identity

    @property
    def content(self) -> object:
        """What decides which files are pages."""
        return self.settings.exclude, self.layout.identity

    def is_outdated(self, disk: Disk) -> bool:
        """Whether broken settings have mended, as when a folder that they name appears."""
        broken = self.problems != self.detected.problems
        return broken and tuple(resolve(disk.root, disk.read, {})[1]) != self.problems


def read_configuration(disk: Disk, last: Configuration | None) -> Configuration:
    settings, problems = resolve(disk.root, disk.read, {})
    if last and (problems or not disk.root.is_dir()):
        settings = last.settings
    layout = detected = detect(disk, settings.content)
    if last and detected.problems and settings.for_site(last.layout.language) == last.settings:
        layout = last.layout
    settings = settings.for_site(layout.language)
    return Configuration(settings, layout, detected, tuple(problems) or detected.problems)
