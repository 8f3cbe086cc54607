# @package _global_
description: >-
  Time series of which only a fraction of the observations is kept, under the full protocol of Bondesan and Welling
  (arXiv:2103.04913, supplement D): 1000 epochs, 100 samples, ten fractions and three pairs of masks. Five standard
  classifiers, and the baseline network on interpolated input, run beside their three networks.
dataset:
  source: series
  fraction: [1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1]
classifiers: [bnn, pnn, spnn, interpolated_svm, rocket, minirocket, gru_d, summaries]
classifier:
  bnn:
    variants:
      packed: {input: packed}
      interpolated: {input: interpolated}
  rocket:
    variants:
      default: {}
      small: {kernels: 100}
glossary:
  packed: the observed values are pushed to the left, so their times are lost
  interpolated: the observed values are joined by straight lines
  small: with 100 kernels in place of 10,000
runtimes: [photonic_network]
control: summaries
seeds: 3
timeout: 14400
