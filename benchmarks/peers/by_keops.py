"""The pairwise workloads in PyKeOps, on NumPy arrays. It needs `pip install pykeops` and g++."""

import numpy as np
from pykeops.numpy import Vi, Vj


def kernel_matvec(x, y, weights):
    return ((-Vi(x).sqdist(Vj(y)) / 2).exp() * Vj(weights[:, None])).sum(1)[:, 0]


def nbody(x, mass):
    offset = Vj(x) - Vi(x)
    return (Vj(mass[:, None]) * (offset.sqnorm2() + 1e-2).rsqrt() ** 3 * offset).sum(1)


def knn(queries, points):
    distances, indices = Vi(queries).sqdist(Vj(points)).Kmin_argKmin(10, dim=1)
    return -distances, indices.astype(np.int32)


def kmeans(points, centres):
    nearest = Vi(points).sqdist(Vj(centres)).argmin(1)[:, 0].astype(int)
    sums = np.stack([np.bincount(nearest, column, len(centres)) for column in points.T], 1)
    counts = np.bincount(nearest, minlength=len(centres))
    return (sums / np.maximum(counts, 1)[:, None]).astype(points.dtype)


def sinkhorn(x, y):
    cost = Vi(x).sqdist(Vj(y))
    g = np.zeros((len(y), 1), y.dtype)
    for _ in range(8):
        f = -(Vj(g) - cost).logsumexp(1)
        g = -(Vi(f) - cost).logsumexp(0)
    return f[:, 0], g[:, 0]
