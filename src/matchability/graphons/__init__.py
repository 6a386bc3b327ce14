"""Graph limits: compare graphs of any sizes, estimate their model, and release it privately.

The definitions are those of Borgs's talk, Graph Convergence and Estimation (2016).
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
