# Defaults live in dataclasses: bench_core.config.composing.RunConfig, and each plugin's settings.
defaults:
  - _self_
  - suite@_global_: ???
