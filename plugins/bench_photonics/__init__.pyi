from .sampling.encoding import graph_covariance as graph_covariance
from .sampling.encoding import takagi as takagi
from .sampling.graph import sample_graph as sample_graph
from .sampling.graph import sample_state as sample_state
