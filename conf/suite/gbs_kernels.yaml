# @package _global_
description: >-
  The GBS graph kernels of Anteneh and Pfister (arXiv:2301.01232) under their own protocol: graphs of 6 to 25 vertices
  without labels, in 10 repeats of nested, unstratified 10-fold cross-validation, with copies of a graph on both sides.
  Classical kernels and a control run on the same folds.
dataset:
  source: tu
  min_vertices: 6
  max_vertices: 25
  classes: {Fingerprint: [0, 4, 5]}
  vertex_labels: false
  edge_labels: false
  attributes: false
  stratified: false
  copies: apart
classifiers: [gbs_clicks, gbs_orbit, wl, shortest_path, edge_count]
classifier:
  gbs_clicks:
    variants:
      mu: {features: mu, budgets: [6000]}
      nu: {features: nu, budgets: [15000]}
  gbs_orbit: {mean_photons: 5, coupling_efficiency: 1, detector_efficiency: 1, chip_loss_db_per_cm: 0, budgets: [6000]}
glossary:
  mu: the features are the frequencies of each number of clicks
  nu: the features are the frequencies of the first modes' click patterns
runtimes: [photonic_gbs]
control: edge_count
seeds: 10
