"""Reads [[x, y], ...] in metres, and prints the noise that scikit-learn finds and its time."""

import json
import sys
import time

import numpy
from sklearn.cluster import DBSCAN

points = numpy.array(json.load(sys.stdin))
started = time.perf_counter()
labels = DBSCAN(eps=50, min_samples=5).fit_predict(points)
ms = (time.perf_counter() - started) * 1000
print(json.dumps({"noise": int((labels < 0).sum()), "ms": ms}))
