# @package _global_
description: >-
  Which method tells classes of graphs apart? Every graph is tested once, under stratified cross-validation,
  and each classifier tunes itself within the training folds.
dataset: {source: tu}
classifiers:
  [graphlet, shortest_path, wl, wl_oa, grakel, spectral, adjacency_mlp, adjacency_cnn, gin, gbs_orbit, label_histogram, edge_count]
classifier:
  graphlet: {kernel: rbf}
  spectral: {kernel: rbf}
runtimes: [photonic_gbs]
control: edge_count
