"""faiss's exact search."""

import faiss
import numpy as np
import scipy.sparse


def knn(queries, points):
    distances, nearest = faiss.knn(queries, points, 10)
    return -distances, nearest.astype(np.int32)


def kmeans(points, centres):
    nearest = faiss.knn(points, centres, 1)[1][:, 0]
    entries = np.ones(len(points), points.dtype), nearest, np.arange(len(points) + 1)
    members = scipy.sparse.csc_array(entries, (len(centres), len(points)))
    counts = np.bincount(nearest, minlength=len(centres)).astype(points.dtype)
    return members @ points / np.maximum(counts, 1)[:, None]
