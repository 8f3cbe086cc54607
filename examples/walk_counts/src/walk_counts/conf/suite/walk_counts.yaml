description: A graph's photon statistics come from its closed walks. How far does counting those walks go?
dataset: {source: random, nodes: [8, 10, 12]}
classifiers: [walk_counts, gbs_orbit, edge_count]
classifier:
  walk_counts: {kernel: rbf}
runtimes: [photonic_gbs]
control: edge_count
