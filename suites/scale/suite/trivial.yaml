description: A hundred cells a seed that do nothing.
dataset: {source: trivial, size: [1, 2, 3, 4, 5]}
classifiers: [threshold]
classifier:
  threshold:
    cut: [0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95]
