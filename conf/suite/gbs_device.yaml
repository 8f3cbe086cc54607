# @package _global_
description: >-
  What squeezing and loss cost a Gaussian boson sampler on the vertex-minor problem: accuracy, shots needed and
  modelled time, as in Figures 3 and 7 of Sureka and Guha (arXiv:2402.03524); and where its time crosses that of the
  best classical sampler.
dataset: {source: random, nodes: [8, 10, 12]}
classifiers: [gbs, gbs_orbit, spectral_lc, bounded_search, edge_count]
classifier:
  gbs:
    variants:
      literal: {budgets: [1, 101, 5001]}
      fair: {skip_empty: true, sort_patterns: true, pool_shots: 1000, budgets: [1001, 5001, 21001]}
  gbs_orbit:
    variants:
      default: {}
      # Where a device could win: the Laplacian has negative entries, so closed walks cannot sample it.
      adjacency: {squeezing_db: [1, 3, 5, 10, 15], coupling_efficiency: 0.8, budgets: [1000]}
      laplacian: {squeezing_db: [1, 3, 5], coupling_efficiency: 0.8, budgets: [1000], encoding: laplacian}
glossary:
  literal: exactly as the paper states the method
  fair: with our repairs, which skip empty shots, sort each pattern and pool 1,000 shots into one vote
  adjacency: the device encodes the adjacency matrix, which a classical computer samples quickly
  laplacian: the device encodes the Laplacian, which is much harder to sample
runtimes: [photonic_gbs]
runtime:
  photonic_gbs:
    squeezing_db: [3, 5, 10]
    coupling_efficiency: [1.0, 0.8, 0.4]  # with the detectors, a loss of 0.2, 1.2 and 4.2 dB
control: edge_count
seeds: 1
