"""Search a Markdown site, and check that its pages stay findable. Start with `open_site`.

`__init__.pyi` lists the public names. Each is imported on first use, so that a program that needs
few of them starts quickly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
