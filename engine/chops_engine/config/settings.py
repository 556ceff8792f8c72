"""The one resolved settings object: flag beats file beats default."""

import contextlib
import functools
import math
import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from ..base.errors import BadConfig, ChopsError, Malformed, Unreadable
from ..base.findings import SEVERITIES, Finding
from ..base.languages import UNSTEMMED, algorithm_of, stemmer_for
from ..base.stages import STAGES, Stage
from ..base.structured import load_toml, outline_toml

CONFIG = "chops-lsp.toml"
SITE_SEARCH_CONFIG = "chops-search.toml"
LOCK = "chops-lsp.lock"
DEFAULT_MODEL = "default"

RANKINGS = ("blend", "classic")
REQUIRABLE = ("description", "tags")
EXPORT_STAGES: tuple[Stage, ...] = ("keyword", "static")
IGNORABLE = tuple(code for code in SEVERITIES if code not in ("bad-config", "bad-queries"))
"""A broken config or queries file means that nothing was checked, which may not be silenced."""


class Knob(NamedTuple):
    """A number that tunes a ranker. `walk` lists the values that `calibrate` tries."""

    flag: str
    ranker: str | None
    low: float
    high: float
    walk: tuple[float, ...]
    help: str
    whole: bool = False
    low_excluded: bool = False

    def check(self, value: object) -> float:
        kind = "a whole number" if self.whole else "a number"
        if self.low_excluded:
            bounds = f"above {self.low:g}"
        else:
            bounds = f"from {self.low:g}" + (f" to {self.high:g}" if self.high < math.inf else "")
        if (
            isinstance(value, bool)
            or not isinstance(value, int if self.whole else int | float)
            or not (self.low <= value <= self.high and value < math.inf)
            or (self.low_excluded and value == self.low)
        ):
            raise ChopsError(f"must be {kind} {bounds}, not {value!r}")
        return value


class Export(NamedTuple):
    """The `[export]` table."""

    stage: Stage = "static"


class Ignore(NamedTuple):
    """Silences findings with one of `codes` in one of `paths`. An empty list means any."""

    codes: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()


def _knob(default: float | None, *spec: Any, **flags: Any) -> Any:
    return field(default=default, metadata={"knob": Knob(*spec, **flags)})


def _key(default: object, help: str) -> Any:
    return field(default=default, metadata={"help": help})


_FIELD_WALK = (0, 0.5, 1, 2, 3, 4, 6, 8)


@dataclass(frozen=True)
class Settings:
    root: Path
    content: str | None = _key(None, "Folder that holds the pages; by default the generator's.")
    exclude: tuple[str, ...] = _key((), "Files to leave out, as .gitignore patterns.")
    queries: str = _key("fixtures/queries.toml", "The labelled queries that gate.")
    known_failures: str = _key("fixtures/known-failures.toml", "Labelled queries that never gate.")
    ranking: str = _key("blend", "The ranker: blend, or chops-search's classic.")
    stage: Stage = _key("contextual", "The highest stage to use; classic ends at static.")
    model: str = _key(DEFAULT_MODEL, "The static model: a model2vec hub name or folder.")
    encoder: str = _key(DEFAULT_MODEL, "The ONNX sentence encoder: a hub name or folder.")
    language: str = _key("en", "Picks the stemmer; by default the language of the site, or en.")
    require: tuple[str, ...] | None = _key(None, "Front matter that every page must have.")
    ignore: tuple[Ignore, ...] = _key((), "Findings to silence, by code and by path.")
    export: Export | None = _key(None, "The site publishes its search: judge as visitors get it.")

    # fmt: off
    meaning_weight: float = _knob(
        1, "--meaning-weight", "blend", 0, 10, (0, 0.5, 0.75, 1, 1.25, 1.5, 2),
        "Scales the signals of meaning against those of words.")
    min_relevance: float = _knob(
        0.5, "--min-relevance", "blend", 0, 1, (0, 0.1, 0.3, 0.5, 0.7, 0.9),
        "Return nothing when the chance that the query is on topic is lower.")
    title_weight: float = _knob(
        2, "--w-title", "classic", 0, 100, _FIELD_WALK, "BM25F weight of the title.")
    tag_weight: float = _knob(
        4, "--w-tag", "classic", 0, 100, _FIELD_WALK, "BM25F weight of the tags.")
    desc_weight: float = _knob(
        1, "--w-desc", "classic", 0, 100, _FIELD_WALK, "BM25F weight of the description.")
    kw_floor: float = _knob(
        0.3, "--kw-floor", "classic", 0, 1, (0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6),
        "Withhold the keyword list under this confidence.")
    chunk_penalty: float = _knob(
        0.02, "--chunk-penalty", "classic", 0, 1, (0, 0.02, 0.04, 0.08, 0.12, 0.16, 0.2),
        "Offsets the luck of pages with many chunks.")
    min_cos: float | None = _knob(
        None, "--min-cos", "classic", 0, 1, (0, 0.1, 0.2, 0.28, 0.34, 0.4, 0.5),
        "Semantic floor; by default 0.2 * sqrt(256 / dims).")
    min_gap: float = _knob(
        0, "--min-gap", "classic", 0, 1, (0, 0.02, 0.04, 0.08, 0.12, 0.16, 0.2),
        "With no keyword hit, the best cosine must beat the median by this much.")
    strong_cos: float | None = _knob(
        None, "--strong-cos", "classic", 0, 1, (0.3, 0.4, 0.5, 0.6, 0.7, 1),
        "A cosine this high passes whatever the gap; off by default.")
    rrf_alpha: float = _knob(
        0, "--rrf-alpha", "classic", 0, 100, (0, 0.5, 1, 2, 4),
        "Scales the keyword vote by its confidence.")
    rrf_k: float = _knob(
        60, "--rrf-k", "classic", 0, math.inf, (2, 4, 8, 20, 60, 120),
        "The constant of reciprocal rank fusion.", low_excluded=True)
    dims: int | None = _knob(
        None, "--dims", None, 1, math.inf, (),
        "Reduce the static model to this many dimensions by PCA.", whole=True)
    chunk_chars: int | None = _knob(
        None, "--chunk-chars", None, 100, math.inf, (),
        "About how many characters a chunk holds; by default 300, and 600 for classic.", whole=True)
    # fmt: on

    overrides: tuple[str, ...] = ()
    """The keys that flags set."""
    flags: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """Those flags as they were given."""
    names_language: bool = field(default=False, compare=False)
    """Whether a config or flag sets `language`."""

    @property
    def stages(self) -> tuple[Stage, ...]:
        """The stages up to the configured one."""
        return STAGES[: STAGES.index(self.stage) + 1]

    @property
    def visitors_stage(self) -> Stage:
        """The stage that an export ships: the table's, or that of a flag or key below it."""
        return lower_stage(self.stage, (self.export or Export()).stage)

    def ranks_unlike(self, other: "Settings") -> list[str]:
        """The keys that shape a ranking, and differ."""
        keys = ("ranking", "stage", "model", "encoder", "language", *KNOBS)
        return [key for key in keys if getattr(self, key) != getattr(other, key)]

    def for_site(self, language: str) -> "Settings":
        """With the language of a generator's config, if it has a stemmer and none is set."""
        if self.names_language:
            return self
        code = _primary(language)
        return replace(self, language=code if algorithm_of(code) else Settings.language)

    def with_knobs(self, values: Mapping[str, Any]) -> "Settings":
        return replace(self, **values)


def lower_stage(one: Stage, other: Stage) -> Stage:
    return min(one, other, key=STAGES.index)


KNOBS: dict[str, Knob] = {
    f.name: f.metadata["knob"] for f in fields(Settings) if "knob" in f.metadata
}
KEYS: dict[str, str] = {
    f.name: f.metadata["help"] for f in fields(Settings) if "help" in f.metadata
}
CHOICES: dict[str, tuple[str, ...]] = {"ranking": RANKINGS, "stage": STAGES}
_TOP_STAGES: dict[str, Stage] = {"blend": "contextual", "classic": "static"}
_CLASSIC_KEYS = {"content", "model"} | {key for key, k in KNOBS.items() if k.ranker != "blend"}
_BROWSER_KEYS = {"out", "prefix_rows"}


def resolve(
    root: Path, read: Callable[[str], str | None], flags: Mapping[str, Any], *, on_disk: bool = True
) -> tuple[Settings, list[Finding]]:
    """Settings from the config files and flags. A bad key is reported and left at its default.

    Unless the files are those `on_disk`, the folders that they name need not exist.
    """
    check = functools.partial(_checked, root, on_disk)
    problems: list[Finding] = []
    overrides = {}
    for key, value in flags.items():
        if key not in KEYS and key not in KNOBS:
            raise ChopsError(f"'{key}' is not a setting{suggestion(key, [*KEYS, *KNOBS])}")
        try:
            overrides[key] = check(key, value)
        except ChopsError as error:
            raise ChopsError(f"{KNOBS[key].flag if key in KNOBS else key} {error}") from None
    values = (_read_config(check, CONFIG, read, {*KEYS, *KNOBS}, problems) or {}) | overrides
    if values.get("ranking") == "blend":
        used, unused = {"content"}, _BROWSER_KEYS | _CLASSIC_KEYS - {"content"}
    else:
        used, unused = _CLASSIC_KEYS, _BROWSER_KEYS
    site = _read_config(check, SITE_SEARCH_CONFIG, read, used, problems, unused)
    if site is not None:
        if "model" in site:
            site["model"] = posixpath.join(".", site["model"])  # Always a folder there.
        values = {"ranking": "classic"} | site | values
    stage = values.get("stage", Settings.stage)
    if "export" in values and "stage" not in overrides:
        stage = lower_stage(stage, values["export"].stage)
    values["stage"] = lower_stage(stage, _TOP_STAGES[values.get("ranking", Settings.ranking)])
    values["names_language"] = "language" in values
    return Settings(root, **values, overrides=tuple(overrides), flags=flags), problems


def strict_settings(
    root: Path, read: Callable[[str], str | None], flags: Mapping[str, Any]
) -> Settings:
    """As `resolve`, but refusing a broken config."""
    settings, problems = resolve(root, read, flags)
    if problems:
        raise BadConfig(problems)
    return settings


def _read_config(
    check: Callable[[str, Any], Any],
    name: str,
    read: Callable[[str], str | None],
    known: set[str],
    problems: list[Finding],
    unused: set[str] | None = None,
) -> dict[str, Any] | None:
    try:
        text = read(name)
        if text is None:
            return None
        table = load_toml(text)
    except (Unreadable, Malformed) as error:
        problems.append(Finding(name, error.line, "bad-config", f"Cannot read this file: {error}."))
        return {}
    values = {}
    for key, value in table.items():
        try:
            if key in known:
                values[key] = check(key, value)
            elif key not in (unused or ()):
                raise ChopsError("is not a setting" + suggestion(key, sorted(known)))
        except ChopsError as error:
            line = line_of(read, key, name)
            problems.append(Finding(name, line, "bad-config", f"'{key}' {error}."))
    return values


def line_of(read: Callable[[str], str | None], key: str, name: str = CONFIG) -> int:
    """The line on which a config file sets a key, or 1."""
    with contextlib.suppress(Unreadable):
        for token in outline_toml(read(name) or ""):
            if token.text.partition(".")[0] == key:
                return token.line
    return 1


def suggestion(word: str, options: list[str]) -> str:
    """A clause that names the nearest option, or nothing."""
    import difflib

    near = difflib.get_close_matches(word.lower(), options, 1)
    return f"; the nearest is '{near[0]}'" if near else ""


def _checked(root: Path, on_disk: bool, key: str, value: Any) -> Any:
    if key in KNOBS:
        return None if (key, value) == ("strong_cos", math.inf) else KNOBS[key].check(value)
    if key == "export":
        return _export(value)
    if key == "ignore":
        if not isinstance(value, list | tuple):
            raise ChopsError(f"must be a list of codes or tables, not {value!r}")
        return tuple(map(_ignore, value))
    if key in ("exclude", "require"):
        strings = _strings(value)
        if key == "require" and (others := set(strings) - set(REQUIRABLE)):
            raise ChopsError(f"may hold 'description' and 'tags', not {min(others)!r}")
        return strings
    if isinstance(value, Path):
        value = str(value)
    if not isinstance(value, str) or not value.strip() or "\0" in value:
        raise ChopsError(f"must be a string that is not blank, not {value!r}")
    if key in CHOICES and value not in CHOICES[key]:
        raise ChopsError(f"must be one of {', '.join(CHOICES[key])}, not {value!r}")
    if key == "language":
        return _language(value)
    if key in ("content", "queries", "known_failures"):
        from ..storage.disk import within

        path = within(root, value)
        if path is None:
            raise ChopsError(f"must stay inside the workspace, and {value!r} does not")
        if key == "content" and on_disk and not (root / path).is_dir():
            raise ChopsError(f"names the folder {value!r}, which does not exist")
        return path
    return value


def _strings(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list | tuple) or not all(isinstance(item, str) for item in value):
        raise ChopsError(f"must be a list of strings, not {value!r}")
    return tuple(value)


def _table(value: Any, keys: tuple[str, ...]) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise ChopsError(f"must be a table, not {value!r}")
    for key in value:
        if key not in keys:
            raise ChopsError(f"has no key {key!r}; it takes {' and '.join(map(repr, keys))}")
    return value


def _export(value: Any) -> Export:
    export = Export(**_table(value, Export._fields))
    if export.stage not in EXPORT_STAGES:
        raise ChopsError(f"takes the stage {' or '.join(EXPORT_STAGES)}, not {export.stage!r}")
    return export


def _ignore(value: Any) -> Ignore:
    table = _table({"code": value} if isinstance(value, str) else value, ("code", "path"))
    codes, paths = (
        _strings([given] if isinstance(given := table.get(key, []), str) else given)
        for key in ("code", "path")
    )
    if not table or not all(table.values()):
        raise ChopsError("has an empty entry; give each a 'code', a 'path' or both")
    for code in codes:
        if code in SEVERITIES and code not in IGNORABLE:
            raise ChopsError(f"cannot silence {code!r}")
        if code not in IGNORABLE:
            raise ChopsError(f"names {code!r}, which is no code{suggestion(code, [*IGNORABLE])}")
    return Ignore(codes, paths)


def _primary(language: str) -> str:
    return language.lower().replace("_", "-").partition("-")[0]


def _language(value: str) -> str:
    code = _primary(value)
    if code not in UNSTEMMED and stemmer_for(code) is None:
        raise ChopsError(f"has no stemmer for {value!r}; give a code such as 'de', or 'none'")
    return "en" if code == "english" else code
