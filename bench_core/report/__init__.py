"""The report of a study, and the blocks from which plugins build their sections of it."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
