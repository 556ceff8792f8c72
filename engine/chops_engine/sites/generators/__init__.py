"""One file for each generator. Nothing outside this package names one."""

from ..generator import Generator as Generator
from .docusaurus import Docusaurus
from .hugo import Hugo
from .jekyll import Jekyll
from .mdbook import MdBook
from .mkdocs import MkDocs
from .obsidian import Obsidian
from .starlight import Starlight
from .vitepress import VitePress
from .zola import Zola

GENERATORS: tuple[type[Generator], ...] = (
    *(Zola, Hugo, MkDocs, Docusaurus, VitePress, Starlight, Jekyll, MdBook, Obsidian),
)
"""In the order in which a folder is tried for their markers."""
