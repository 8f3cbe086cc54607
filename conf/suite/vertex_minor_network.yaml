# @package _global_
description: >-
  Can these named nodes of a quantum network get these Bell pairs, or this GHZ state? Sparse, geometric and lossy grid
  networks of up to 64 qubits, with exact labels. The learners see the request as vertex labels.
dataset: {source: network, nodes: [16, 24, 32, 48, 64]}
classifiers: [graphlet, shortest_path, wl, wl_oa, gin, gbs_orbit, planner, screened_search, bounded_search, exact]
classifier:
  gbs_orbit: {named: true}
  screened_search: {labelled: true, steps: 200000, budgets: [20, 40, 60, 80, 100]}
  bounded_search:
    labelled: true
    budgets: [100, 200, 500, 1000, 2000, 5000, 10000, 20000, 50000, 100000, 200000, 300000, 500000]
  exact: {labelled: true}
runtimes: [photonic_gbs]
control: planner
