"""Each site generator, as data."""

from collections.abc import Callable
from typing import NamedTuple

from . import configs, urls
from .configs import NO, YES
from .options import Config, Hiding, Options

_DRAFT = ("draft", YES)


class Generator(NamedTuple):
    name: str
    markers: tuple[str, ...]
    """Paths from the site's folder; the first that exists is its config."""
    configure: Callable[[Config], Options | None]
    """Reads the config, or returns None when it belongs to some other program."""
    url: Callable[[urls.Route], str]
    tag_keys: tuple[str, ...] = ("tags",)
    alias_keys: tuple[str, ...] = ()
    hidden_by: Hiding = ()
    partials: str = ""
    """Matches the paths, from the content folder, that are not searchable pages."""
    syntax: str = "yaml"
    """The syntax of new front matter; blank where the generator has none."""
    unfenced: str = ""
    mdx: bool = False
    """Whether `.md` files may hold imports and JSX too."""


ZOLA = Generator(
    "Zola",
    ("zola.toml", "config.toml", "chops-search.toml"),
    configs.zola,
    urls.zola,
    tag_keys=("taxonomies.tags", "tags"),
    hidden_by=(_DRAFT, ("render", NO), ("in_search_index", NO), ("redirect_to", ())),
    syntax="toml",
)
HUGO = Generator(
    "Hugo",
    tuple(
        f"{folder}{name}.{extension}"
        for name in ("hugo", "config")
        for folder in ("", "config/_default/")
        for extension in ("toml", "yaml", "yml", "json")
    ),
    configs.hugo,
    urls.hugo,
    tag_keys=("tags", "keywords", "categories", "params.tags"),
    alias_keys=("linktitle",),
    hidden_by=(
        _DRAFT,
        ("headless", YES),
        *(
            (f"{table}.{key}", ("never", "link", *NO))
            for table in ("build", "_build")
            for key in ("render", "list")
        ),
    ),
    unfenced="json",
)
MKDOCS = Generator(
    "MkDocs",
    ("mkdocs.yml", "mkdocs.yaml"),
    configs.mkdocs,
    urls.mkdocs,
    hidden_by=(("search.exclude", YES),),
    partials=r"^templates/",
    unfenced="unfenced",
)
DOCUSAURUS = Generator(
    "Docusaurus",
    tuple(f"docusaurus.config.{extension}" for extension in ("js", "ts", "mjs", "cjs", "mts")),
    configs.docusaurus,
    urls.docusaurus,
    tag_keys=("tags", "keywords"),
    alias_keys=("sidebar_label",),
    hidden_by=(_DRAFT, ("unlisted", YES)),
    partials=r"(^|/)_",
    mdx=True,
)
VITEPRESS = Generator(
    "VitePress",
    (
        *(
            f".vitepress/{name}.{extension}"
            for name in ("config", "config/index")
            for extension in ("mts", "ts", "js", "mjs")
        ),
        ".vitepress",
    ),
    configs.vitepress,
    urls.vitepress,
    hidden_by=(("search", NO),),
    partials=r"(^|/)dist/|\[\w+\]",
)
STARLIGHT = Generator(
    "Starlight",
    tuple(f"astro.config.{extension}" for extension in ("mjs", "ts", "js", "mts")),
    configs.starlight,
    urls.starlight,
    alias_keys=("sidebar.label",),
    hidden_by=(_DRAFT, ("pagefind", NO)),
    partials=r"(^|/)(_[^/]*|404\.\w+)$",
)
JEKYLL = Generator(
    "Jekyll",
    ("_config.yml", "_config.yaml", "_config.toml"),
    configs.jekyll,
    urls.jekyll,
    tag_keys=("tags", "tag"),
    hidden_by=(("published", NO), ("search_exclude", YES), ("redirect_to", ())),
)
MDBOOK = Generator(
    "mdBook", ("book.toml",), configs.mdbook, urls.mdbook, partials=r"^SUMMARY\.md$", syntax=""
)
OBSIDIAN = Generator(
    "Obsidian",
    (".obsidian/app.json", ".obsidian"),
    configs.obsidian,
    urls.obsidian,
    alias_keys=("aliases",),
    hidden_by=(("publish", NO),),
)
PLAIN = Generator(
    "plain folder",
    (),
    configs.plain,
    urls.zola,
    tag_keys=("tags", "taxonomies.tags"),
    hidden_by=(_DRAFT, ("in_search_index", NO)),
)

GENERATORS = (ZOLA, HUGO, MKDOCS, DOCUSAURUS, VITEPRESS, STARLIGHT, JEKYLL, MDBOOK, OBSIDIAN)
