"""Ways through a network that disturb few vertices. Using a vertex disturbs it and its neighbours."""

from collections.abc import Hashable

import networkx as nx


def leanest_path(graph: nx.Graph, source: Hashable, end: Hashable) -> list[Hashable]:
    """Of all shortest paths, one that disturbs the fewest vertices.

    Vertices three steps apart on a shortest path share no neighbour. So a step's cost depends on the last edge alone.
    """
    steps_left = nx.single_source_shortest_path_length(graph, end)
    around = {vertex: {vertex, *graph[vertex]} for vertex in steps_left}
    by_last_edge = {(source, source): (0, [source])}
    for left in reversed(range(steps_left[source])):
        longer: dict[tuple[Hashable, Hashable], tuple[int, list[Hashable]]] = {}
        for (before, last), (cost, path) in by_last_edge.items():
            for step in (vertex for vertex in graph[last] if steps_left[vertex] == left):
                total = cost + len(around[step] - around[last] - around[before])
                if (last, step) not in longer or total < longer[last, step][0]:
                    longer[last, step] = total, [*path, step]
        by_last_edge = longer
    return min(by_last_edge.values(), key=lambda found: found[0])[1]


def routes(parent: nx.Graph, child: nx.Graph) -> set[Hashable]:
    """The vertices of a tree through the parent for each component of the child, whose vertices it can connect."""
    used: set[Hashable] = set()
    for component in nx.connected_components(child):
        first, *waiting = (vertex for vertex in child if vertex in component)
        tree = {first}
        while waiting:
            _, paths = nx.multi_source_dijkstra(parent, [vertex for vertex in parent if vertex in tree])
            nearest = min(waiting, key=lambda vertex: len(paths[vertex]))
            tree.update(leanest_path(parent, paths[nearest][0], nearest))
            waiting = [vertex for vertex in waiting if vertex not in tree]
        used |= tree
    return used
