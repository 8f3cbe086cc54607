# @package _global_
description: >-
  Is a 6-vertex child a vertex-minor of its parent? The study of Sureka and Guha (arXiv:2402.03524) on random connected
  graphs with exact labels, with the paper's methods as published beside the best that we can make of each side.
dataset: {source: random, nodes: [6, 7, 8, 9, 10, 11, 12]}
classifiers:
  - graphlet
  - shortest_path
  - wl
  - grakel
  - adjacency_mlp
  - adjacency_cnn
  - gin
  - spectral
  - spectral_lc
  - gbs
  - gbs_orbit
  - edge_count
  - lc_invariant
  - screened_search
  - bounded_search
  - exact
classifier:
  # "literal" is a method as the paper states it. The default spectral, spectral_lc and adjacency_mlp are literal too.
  graphlet:
    variants: {default: {}, literal: {pair: similarity}}
  shortest_path:
    variants: {default: {}, literal: {pair: similarity, base_kernel: linear}}
  wl:
    variants: {default: {}, literal: {pair: similarity, normalise: false}}
  spectral:
    variants: {default: {}, rbf: {kernel: rbf}}
  spectral_lc:
    variants: {default: {}, library: {engine: library, budgets: [1, 3]}}
  gbs:
    variants:
      literal: {}
      fair: {skip_empty: true, sort_patterns: true, pool_shots: 1000, budgets: [101, 1001, 11001, 101001]}
  gbs_orbit:
    budgets: [100, 1000, 10000, 100000]
glossary:
  literal: exactly as the paper states the method
  fair: with our repairs, which skip empty shots, sort each pattern and pool 1,000 shots into one vote
  library: written plainly with networkx and scikit-learn, as a reader of the paper would
  rbf: with an RBF kernel in place of the linear one
runtimes: [photonic_gbs]
control: edge_count
seeds: 1
