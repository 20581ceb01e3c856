"""Linear theory by SciPy, and the displacements of an lcdm box."""

import h5py
import numpy as np
from scipy.integrate import solve_ivp

from harness import asphodel, load_snapshot, write_parameters


def expansion_rate(a, matter, vacuum, radiation=0):
    curvature = 1 - matter - vacuum - radiation
    return np.sqrt(radiation / a**4 + matter / a**3 + curvature / a**2 + vacuum)


def growth(a, matter, vacuum, radiation=0):
    """D1, dD1/dln a, D2 and dD2/dln a, for D1 = 1 today."""

    def slopes(log_a, y):
        ahead, here, behind = (
            expansion_rate(np.exp(log_a + step), matter, vacuum, radiation)
            for step in (1e-5, 0, -1e-5)
        )
        drag, pull = 2 + np.log(ahead / behind) / 2e-5, 1.5 * matter * np.exp(-3 * log_a) / here**2
        return [y[1], pull * y[0] - drag * y[1], y[3], pull * (y[2] - y[0] ** 2) - drag * y[3]]

    early = 1e-9
    first = [1 + 2 * radiation / (3 * matter * early), 1, 0, 0]
    options = {"method": "DOP853", "rtol": 1e-9, "atol": 1e-9, "dense_output": True}
    solution = solve_ivp(slopes, [np.log(early), 0], first, **options).sol
    return solution(np.log(a)) / solution(0)[0] ** np.array([1, 1, 2, 2])


def write_box(directory, resolution, settings=None, **options):
    """Writes directory/ic.hdf5, and returns the CompletedProcess."""
    source = {"initial_conditions": {"problem": "lcdm", "resolution": resolution}}
    parameters = write_parameters(directory / "box.yml", source | (settings or {}))
    return asphodel("ic", parameters, directory / "ic.hdf5", "--overwrite", **options)


class Lattice:
    """One type of an lcdm box. Its arrays have the axes (component, x, y, z)."""

    def __init__(self, path, particle_type=1):
        self.particles = load_snapshot(path, particle_type)
        with h5py.File(path) as file:
            self.side = file["Header"].attrs["BoxSize"][0]
        self.n = n = round(len(self.particles["Masses"]) ** (1 / 3))
        self.offset = (0.5 if particle_type == 0 else 0) * self.side / n
        places, self.velocities = (
            self.particles[name].reshape(n, n, n, 3).T for name in ("Coordinates", "Velocities")
        )
        sites = np.indices((n, n, n)) * self.side / n + self.offset
        self.shifts = (places - sites + self.side / 2) % self.side - self.side / 2
        self.waves = np.array(np.meshgrid(*[np.fft.fftfreq(n, 1 / n).round()] * 3, indexing="ij"))
        self.k = 2 * np.pi / self.side * self.waves
        self.is_held = (2 * abs(self.waves) < n).all(axis=0) & self.waves.any(axis=0)

    def modes(self, vectors):
        """Of minus their divergence, with phases that count from the corner of the box."""
        transform = np.fft.fftn(vectors, axes=(1, 2, 3), norm="forward")
        return -1j * (self.k * transform).sum(axis=0) * np.exp(-1j * self.k.sum(0) * self.offset)

    def spectrum(self):
        """The wavenumber and the power of each mode that the lattice holds."""
        power = abs(self.modes(self.shifts)) ** 2 * self.side**3
        return np.linalg.norm(self.k, axis=0)[self.is_held], power[self.is_held]


def make_box(directory, resolution, settings=None, **options):
    write_box(directory, resolution, settings, **options)
    return Lattice(directory / "ic.hdf5")
