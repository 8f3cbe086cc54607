# @package _global_
defaults: [vertex_minor, _self_]

description: >-
  Vertex-minor pairs without the shortcut: each parent has one minor and one non-minor with the same degrees, so
  counting vertices and edges is at chance.
dataset: {source: matched, nodes: [8, 9, 10, 11, 12]}
