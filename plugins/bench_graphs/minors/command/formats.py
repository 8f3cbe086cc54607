"""The formats of graph files, by the ending of their names."""

FORMAT_OF_SUFFIX = {
    **dict.fromkeys([".g6", ".graph6"], "graph6"),
    **dict.fromkeys([".s6", ".sparse6"], "sparse6"),
    **dict.fromkeys([".graphml", ".xml"], "graphml"),
    **{f".{name}": name for name in ("gml", "gexf", "json", "adjlist", "mtx", "npy", "matrix")},
    **dict.fromkeys([".edgelist", ".edges"], "edgelist"),
    **dict.fromkeys([".csv", ".tsv", ".txt", ".dat", ""], "table"),
}
