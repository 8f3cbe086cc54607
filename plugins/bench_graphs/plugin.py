"""Registration of the graph classifiers and the TU dataset."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from bench_core import ClassifierSpec, DatasetSpec, KindSpec, hookimpl
from bench_graphs import grakel_inputs, settings
from bench_graphs.reads import reading, structure_and_weights
from bench_graphs.settings import SHUFFLE, VERTEX_ORDER

BENCH_API = 1

KINDS = ("graph", "graph_pair")


@hookimpl
def register_kinds() -> Iterator[KindSpec]:
    yield KindSpec(
        "graph",
        "bench_graphs:Graphs",
        "Pass bench_graphs.Graphs.from_networkx(graphs).",
        convert="bench_graphs.conversion:as_graphs",
        facts="bench_graphs.conversion:facts_of",
        copies="bench_graphs.fingerprints:copies",
        shuffle=SHUFFLE,
    )
    yield KindSpec(
        "graph_pair",
        "bench_graphs:GraphPairs",
        "Pass bench_graphs.GraphPairs(Graphs.from_networkx(parents), Graphs.from_networkx(children)).",
        convert="bench_graphs.conversion:as_pairs",
        facts="bench_graphs.conversion:facts_of",
        copies="bench_graphs.fingerprints:pair_copies",
        shuffle=SHUFFLE,
    )


@hookimpl
def register_datasets() -> Iterator[DatasetSpec]:
    yield DatasetSpec(
        "tu",
        "bench_graphs.datasets.collection:build",
        "graph",
        settings.TuSettings,
        "A TU data set from a folder, a zip or by name, or a table of SMILES; without one, a small generated set.",
        size_label="graphs",
        sample={},
        set_files=r"(.+?)_(?:A|graph_indicator)\.txt",
    )


@hookimpl
def register_classifiers() -> Iterator[ClassifierSpec]:
    invariant = partial(ClassifierSpec, kinds=KINDS, invariances=VERTEX_ORDER)
    yield invariant(
        "graphlet",
        "bench_graphs.classifiers.kernels:graphlet",
        settings=settings.GraphletSettings,
        reads="structure",
        summary="Frequencies of the 29 connected graphlets on 3 to 5 vertices, with an SVM.",
        accepts=settings.accept_features,
    )
    yield invariant(
        "shortest_path",
        "bench_graphs.classifiers.kernels:shortest_path",
        settings=settings.ShortestPathSettings,
        reads=lambda chosen, facts: reading(facts, "labels" if chosen.base_kernel == "dirac" else ""),
        summary="Counts of shortest paths by length and end labels, with an SVM.",
        accepts=partial(settings.accept_features, most_vertices=settings.MOST_PATH_VERTICES),
    )
    for name, target, summary in (
        ("wl", "weisfeiler_lehman", "Weisfeiler-Lehman subtree counts, with an SVM."),
        ("wl_oa", "optimal_assignment", "The Weisfeiler-Lehman optimal assignment kernel, with an SVM."),
    ):
        yield invariant(
            name,
            f"bench_graphs.classifiers.kernels:{target}",
            settings=settings.WlSettings,
            summary=summary,
            accepts=settings.accept_features,
            sample={"iterations": 2},
            tune={"iterations": settings.WL_ITERATION_GRID},
            reads=lambda chosen, facts: reading(facts, "labels", "edge_labels" if chosen.edge_labels else ""),
        )
    yield invariant(
        "grakel",
        "bench_graphs.classifiers.library_kernel:GrakelClassifier",
        settings=settings.GrakelSettings,
        summary="Any GraKeL kernel, with an SVM; by default Weisfeiler-Lehman, as a library-speed baseline.",
        accepts=_accept_grakel,
        reads=grakel_inputs.reads,
        needs={"grakel": "With a C++ compiler, `pip install --ignore-requires-python grakel` builds it."},
    )
    yield invariant(
        "spectral",
        "bench_graphs.classifiers.spectral:spectral",
        settings=settings.SpectralSettings,
        reads=structure_and_weights,
        summary="Sorted Laplacian eigenvalues, with an SVM.",
        accepts=partial(settings.accept_features, most_vertices=settings.MOST_SPECTRAL_VERTICES),
    )
    yield invariant(
        "edge_count",
        "bench_graphs.classifiers.edge_count:EdgeCount",
        summary="Vertex and edge counts alone, with boosted trees: the control that shows a dataset's shortcut.",
        reads="vertex and edge counts",
    )
    yield invariant(
        "label_histogram",
        "bench_graphs.classifiers.kernels:label_histogram",
        settings=settings.HistogramSettings,
        summary="Counts of the vertex and edge labels, with an SVM: the control that is blind to structure.",
        accepts=settings.accept_features,
        reads=lambda _, facts: reading(facts, "labels", "edge_labels", structure="vertex count"),
    )
    yield invariant(
        "gin",
        "bench_graphs.classifiers.gin:Gin",
        settings=settings.GinSettings,
        summary="A graph isomorphism network, stopped early on a tenth of the training data.",
        sample={"epochs": 3, "layers": 2},
        tune={"layers": (2, 4)},
        reads=lambda _, facts: reading(facts, "labels", "attributes", "weights"),
    )
    yield ClassifierSpec(
        "spectral_lc",
        "bench_graphs.classifiers.spectral:SpectralLc",
        ("graph_pair",),
        settings.SpectralLcSettings,
        "The spectral method on a random LC image of the parent in each trial, with a majority vote.",
        budget="trials",
        reads="structure",
        accepts=settings.accept_lc,
        sample={"budgets": (1, 5), "training_images": 2},
    )
    yield ClassifierSpec(
        "adjacency_mlp",
        "bench_graphs.classifiers.adjacency:AdjacencyMlp",
        KINDS,
        settings.MlpSettings,
        "A perceptron with layers of 64, 240 and 20 on ordered adjacency matrices, pre-trained as an autoencoder.",
        sample={"epochs": 5, "pretraining_epochs": 1},
        reads=_reads_an_image,
    )
    yield ClassifierSpec(
        "adjacency_cnn",
        "bench_graphs.classifiers.adjacency:AdjacencyCnn",
        KINDS,
        settings.NetworkSettings,
        "A small convolutional network on ordered adjacency matrices.",
        sample={"epochs": 3},
        reads=_reads_an_image,
    )


def _reads_an_image(chosen: settings.NetworkSettings, facts: Mapping[str, Any]) -> str:
    return (
        "structure" if facts.get("max_vertices", 0) <= chosen.side else f"structure of the first {chosen.side} vertices"
    )


def _accept_grakel(chosen: settings.GrakelSettings, facts: Mapping[str, Any]) -> None:
    if chosen != settings.GrakelSettings():  # The default is known to be valid, and GraKeL is slow to import.
        from bench_graphs.classifiers.library_kernel import build_kernel

        build_kernel(chosen, seed=0)
        grakel_inputs.require(chosen, facts)
