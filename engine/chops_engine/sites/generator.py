"""What every site generator must answer, with the answers that most of them share."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar, NamedTuple

from ..base.paths import MARKDOWN, join
from ..base.structured import as_text, lookup
from ..pages import front_matter
from ..pages.anchors import AnchorRule
from ..pages.page import Section
from .config import YES, ConfigFile
from .files import SiteFiles
from .includes import Include

Hiding = tuple[tuple[str, tuple[str, ...]], ...]
"""Front matter keys, each with the values that take a page out of search; none means any."""
DRAFT = ("draft", YES)
DATED = re.compile(r"(\d{4}-\d\d-\d\d)(?:T[\d:.+Z-]+?)?\s*[-_]\s*(.+)")
"""A file name that starts with a date."""
_LONGEST_FIELD = 255


class Mount(NamedTuple):
    """A folder of pages, the URL under which they appear, and their language or version."""

    folder: str
    prefix: str = ""
    edition: str = ""
    hidden: str = ""
    """Why the site publishes none of them."""
    series: str = ""
    """Equal for the folders that hold versions of the same pages."""
    age: int = 0
    rules: Any = None
    """Settings that hold for this folder alone, in the generator's own form."""


class Source(NamedTuple):
    """A page's file. The last two fields are set once it has been read."""

    path: str
    mount: Mount
    inner: str
    """Its path from the mount."""
    prefix: str
    """The mount's, or the language of a translation such as `page.fr.md`."""
    folders: list[str]
    parents: tuple[str, ...]
    """The mount's folder and each below it that holds the page, as paths from the root."""
    stem: str
    """Its name without extension or language."""
    language: str
    """The code in its name, if it has one."""
    values: dict[str, Any] = {}  # noqa: RUF012
    """Its front matter, over what it inherits."""
    text: str = ""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    def value(self, key: str) -> Any:
        """The value under a dotted key. The top keys of `values` are in lower case."""
        top, dot, rest = key.partition(".")
        value = self.values.get(top)
        return lookup(value, rest) if dot and value else None if dot else value

    def get(self, key: str) -> str:
        return "" if (value := self.value(key)) is None else as_text(value)


class NavEntry(NamedTuple):
    label: str
    groups: tuple[str, ...]
    """The labels of the entries above it."""


class Lifetime(NamedTuple):
    published: datetime | None = None
    expires: datetime | None = None


class Generator:
    """One generator's rules under one site's config. An instance holds only plain data."""

    name: ClassVar[str]
    markers: ClassVar[tuple[str, ...]] = ()
    """Paths from the site's folder; the first that exists is its config."""
    is_plain: ClassVar[bool] = False
    is_editor: ClassVar[bool] = False
    """Whether its marker may only mean that someone opened the folder with it."""
    syntax: ClassVar[str] = "yaml"
    """The syntax of new front matter; blank where the generator has none."""
    unfenced: ClassVar[str] = ""
    """A syntax of front matter that needs no fences."""
    spaced_tags: ClassVar[bool] = False
    """Whether spaces part the tags in a string."""
    html_metadata: ClassVar[bool] = False
    """Whether a title or description is put into the page unescaped, so that entities count."""
    alias_keys: ClassVar[tuple[str, ...]] = ()
    keyword_keys: ClassVar[tuple[str, ...]] = ("keywords",)
    index_stems: ClassVar[tuple[str, ...]] = ("index", "_index", "readme")
    """The names of the page that stands for its folder, in lower case."""

    extensions: tuple[str, ...] = MARKDOWN
    tag_keys: tuple[str, ...] = ("tags",)
    new_tag_key = "tags"
    declares_tags = False
    hidden_by: Hiding = ()
    mounts: Sequence[Mount] = ()
    base = ""
    """The path at which the site is served. Links may start with it; page URLs do not."""
    language = "en"
    locale = ""
    """The language of the text, where the config says it apart from `language`."""
    languages: tuple[str, ...] = ()
    """Codes that mark a translation, as in `page.fr.md`."""
    mdx = False
    """Whether `.md` files may hold imports and JSX too."""
    emoji = False
    cross_references = False
    whole_html = False

    def __init__(self, config: ConfigFile) -> None:
        self.folder = config.folder

    def __repr__(self) -> str:
        return f"{self.name} {vars(self)!a}"

    @classmethod
    def claims(cls, config: ConfigFile) -> bool:
        """False when a marker belongs to some other program."""
        return True

    @property
    def new_keyword_key(self) -> str:
        return self.keyword_keys[0]

    # Which files are pages

    def hides_file(self, source: Source, files: SiteFiles) -> str:
        """Why a file is no searchable page, whatever it holds."""
        return ""

    def hides_page(self, source: Source) -> str:
        """Why a page that has been read is not searchable, beyond `hidden_by`."""
        return ""

    def lifetime(self, source: Source) -> Lifetime:
        return Lifetime()

    def inherited(self, source: Source, files: SiteFiles) -> dict[str, Any]:
        """The front matter that a page takes from its folders and the config."""
        return {}

    @property
    def excludes(self) -> str:
        return f"{self.name} excludes it"

    @property
    def reserves_name(self) -> str:
        return f"{self.name} leaves a file with this name out of search"

    # Where a page is, and what it is called

    def url(self, source: Source) -> str:
        raise NotImplementedError

    def url_context(self, source: Source, files: SiteFiles) -> dict[str, Any]:
        """Values from other files that `url` needs. They join the page's front matter."""
        return {}

    def anchor_rule(self) -> AnchorRule:
        return AnchorRule()

    def default_title(self, source: Source) -> str:
        """A title that comes before the page's opening heading."""
        return ""

    def nav_entry(self, source: Source, files: SiteFiles) -> NavEntry | None:
        return None

    def folder_title(self, files: SiteFiles, folder: str, language: str) -> str:
        """The title of the page that stands for a folder."""
        for stem in self.index_stems:
            for wanted in dict.fromkeys((f"{stem}.{language or self.language}".lower(), stem)):
                for name in files.names(folder):
                    if posixpath.splitext(name)[0].lower() == wanted:
                        return front_matter.peek_title(files.text(join(folder, name)))
        return ""

    # What a page says

    def prepare(self, body: str) -> str:
        """The body without what this generator withholds. No line may move."""
        return body

    def includes(self, text: str, path: str, page: Source, files: SiteFiles) -> Iterable[Include]:
        """The directives in the text of `path`, which is `page` or a file that it includes."""
        return ()

    def inline_tags(self, sections: Sequence[Section]) -> list[str]:
        return []

    def shown_properties(self, values: Mapping[str, Any]) -> dict[str, str]:
        """Front matter that readers see as part of the page."""
        return {}

    def tag_group(self, path: str) -> str | None:
        """Names the pages that are tagged alike; None for a page that cannot carry tags."""
        return ""


def url_of(*parts: str, end: str = "/") -> str:
    path = "/".join(piece for part in parts for piece in part.split("/") if piece)
    return f"/{path}{end}" if path else "/"


def fill(pattern: str, fields: Mapping[str, str]) -> str:
    """The URL that a pattern with `:name` placeholders gives."""
    if ":" in pattern:
        names = "|".join(sorted(fields, key=len, reverse=True))
        pattern = re.sub(f":({names})", lambda found: fields[found[1]][:_LONGEST_FIELD], pattern)
    return url_of(pattern, end="/" if pattern.endswith("/") else "")


_INHERITABLE = frozenset(
    (
        *("title", "description", "tags", "keywords", "categories", "draft", "headless"),
        *("build", "_build", "search", "date", "publishdate", "expirydate", "url"),
    )
)


def inheritable(values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of some inherited values that search has a use for."""
    return {key.lower(): value for key, value in values.items() if key.lower() in _INHERITABLE}
