"""Reads [[x, y], ...] in metres, and prints the noise that scikit-learn finds and its best time."""

import json
import sys
import time

import numpy
from sklearn.cluster import DBSCAN

points = numpy.array(json.load(sys.stdin))
times = []
for _ in range(2):
    started = time.perf_counter()
    labels = DBSCAN(eps=50, min_samples=5).fit_predict(points)
    times.append(time.perf_counter() - started)
print(json.dumps({"noise": int((labels < 0).sum()), "ms": min(times) * 1000}))
