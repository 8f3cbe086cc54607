# @package _global_
defaults: [irregular_series_paper, _self_]

description: >-
  Time series of which only a fraction of the observations is kept: a quicker preset of the study of Bondesan and
  Welling (arXiv:2103.04913, supplement D). By default PNN and SPNN train for 100 epochs instead of 1000, on 10
  antithetic samples instead of 100 independent ones, at a learning rate that falls from 0.002 to zero instead of a
  constant 0.001. irregular_series_paper has the full protocol.
classifier:
  pnn: &quick {epochs: 100, samples: 10, antithetic: true, learning_rate: 0.002, anneal: true}
  spnn: *quick
timeout: 3600
