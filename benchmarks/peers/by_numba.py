"""Scalar loops that Numba compiles, with fast arithmetic, for all cores."""

import numba
import numpy as np


@numba.njit(parallel=True, fastmath=True, error_model="numpy")
def _accelerations(x, y, z, mass):
    out = np.empty((len(x), 3), np.float32)
    for i in numba.prange(len(x)):
        ax = ay = az = np.float32(0)
        for j in range(len(x)):
            dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
            inverse = np.float32(1) / np.sqrt(dx * dx + dy * dy + dz * dz + np.float32(1e-2))
            pull = mass[j] * inverse * inverse * inverse
            ax, ay, az = ax + pull * dx, ay + pull * dy, az + pull * dz
        out[i, 0], out[i, 1], out[i, 2] = ax, ay, az
    return out


def nbody(x, mass):
    return _accelerations(*x.T.copy(), mass)
