from . import graphons as graphons
from .channel import corrupt as corrupt
from .errors import InputError as InputError
from .feasibility.shuffles import shuffle_statistics as shuffle_statistics
from .graph import Graph as Graph
from .graph import as_graph as as_graph
from .matching.faq import faq as faq
from .matching.result import Matching as Matching
