"""Where the box goes in each known theme. `assets/themes.css` gives it the theme's look."""

from collections.abc import Mapping
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser as Document


class Theme(NamedTuple):
    name: str
    holder: str
    """Selects the element that the box goes into."""
    keys: str = ""
    """The keys that open the theme's own search, where they are more than `/`."""
    wide: bool = False
    """Whether the holder has room for the button's label even on a phone."""
    started: str = ""
    """For an app, selects the holder once the app has started. Before, it would drop the box."""

    def attributes(self) -> Mapping[str, str]:
        placing = {"theme": self.name, "into": self.started or self.holder}
        return (
            placing
            | ({"keys": self.keys} if self.keys else {})
            | ({"wide": ""} if self.wide else {})
        )


_DOCUSAURUS = ".navbar__items--right > [class*=navbarSearchContainer]"
_THEMES = (
    Theme("material", ".md-header__inner", keys="/ s f"),
    Theme("docusaurus", _DOCUSAURUS, started=f"[data-has-hydrated=true] {_DOCUSAURUS}"),
    Theme(
        "vitepress",
        ".VPNavBarSearch",
        started=".VPNavBar:is(.top, .home, .has-sidebar, :has([title^=S])) .VPNavBarSearch",
    ),
    Theme("starlight", ".header > .title-wrapper + .sl-flex"),
    Theme("mdbook", ".menu-bar > .right-buttons", keys="/ s"),
    Theme("furo", ".sidebar-search-container", wide=True),
    Theme("pydata", ".bd-header__inner"),
    Theme("pydata", ".sidebar-primary-item:has(.search-button-field)", wide=True),
    Theme("readthedocs", ".wy-side-nav-search", wide=True),
    Theme("sphinx", ".sphinxsidebar .searchformwrapper", wide=True),
    Theme("mkdocs", ".navbar.fixed-top #navbar-collapse", keys="/ s"),
    Theme("plain", "body > header, body > div > header, body > nav"),
)
_FLOATING = {"floating": ""}


def placing(document: Document) -> Mapping[str, str]:
    """The attributes that put the box in the page's header, or else in a corner of the window."""
    found = (theme for theme in _THEMES if document.css_first(theme.holder) is not None)
    return theme.attributes() if (theme := next(found, None)) else _FLOATING
