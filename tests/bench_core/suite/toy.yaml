description: Two clouds of points.
dataset: {source: blobs, width: [2, 4]}
classifiers: [centroid, noisy]
runtimes: [pulser]
control: centroid
