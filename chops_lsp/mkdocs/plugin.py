"""Exports the search after each build, adds the box, and runs the gate."""

from pathlib import Path
from typing import Literal

from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger

import chops_engine
from chops_engine import ChopsError

from ..text import printable

log = get_plugin_logger("chops")

_LAST = -100
"""Other plugins also write pages after the build."""
_USUAL_CONFIGS = ("mkdocs.yml", "mkdocs.yaml")


class Options(Config):  # type: ignore[no-untyped-call]
    inject = config_options.Type(bool, default=True)
    gate = config_options.Type(bool, default=True)


class ChopsPlugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    _serving = False

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._serving = command == "serve"

    @event_priority(_LAST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        try:
            report = self._export(config)
        except ChopsError as error:
            self._fail([str(error)], fatal=True)
            return
        for warning in report.warnings:
            log.warning(printable(warning))
        cases = report.evaluation.cases if report.evaluation else ()
        gate = [case for case in cases if case.gate]
        passing = sum(not case.fails_gate for case in gate)
        tested = f"{passing} of {len(gate)} gate cases pass" if gate else "no labelled queries"
        log.info(f"Exported {chops_engine.counted(report.pages, 'page')}; {tested}")
        if report.evaluation and not report.passed:
            faults = list(map(str, report.evaluation.problems))
            faults += (f"{c.path}:{c.line}: {c.message}" for c in cases if c.fails_gate)
            self._fail(faults, fatal=self.config.gate)

    def _export(self, config: MkDocsConfig) -> "chops_engine.ExportReport":
        file, docs = Path(config.config_file_path or _USUAL_CONFIGS[0]), Path(config.docs_dir)
        root = chops_engine.root_of(file.resolve().parent)
        settings = {}
        # Under another name the config is not found, and with it the sources' exclusions.
        if file.name not in _USUAL_CONFIGS and docs.resolve().is_relative_to(root):
            settings["content"] = docs.resolve().relative_to(root).as_posix()
        with chops_engine.open_site(root, wait=False, progress=_progress, **settings) as site:
            return site.export(config.site_dir, inject=self.config.inject)

    def _fail(self, faults: list[str], *, fatal: bool) -> None:
        """Stop a build. A preview goes on, so that its author can mend the fault."""
        lines = [printable(line) for fault in faults for line in fault.split("\n")]
        if fatal and not self._serving:
            raise PluginError("\n".join(f"chops: {line}" for line in lines))
        for line in lines:
            log.warning(line)


def _progress(activity: str, done: float | None) -> None:
    if done is None:
        log.debug(activity)
