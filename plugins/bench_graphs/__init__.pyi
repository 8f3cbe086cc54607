from .containers import GraphPairs as GraphPairs
from .containers import Graphs as Graphs
from .containers import sides as sides
from .invariance import shuffle_vertices as shuffle_vertices
from .learners.folds import deal_folds as deal_folds
from .learners.svm import Svm as Svm
