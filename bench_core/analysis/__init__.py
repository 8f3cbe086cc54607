"""Statistics of a study: accuracy, paired tests, time to a target, scaling, crossover and voting."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
