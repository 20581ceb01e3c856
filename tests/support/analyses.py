"""Files for `asphodel power` and `asphodel groups`, and what those write."""

import h5py
import numpy as np

from harness import asphodel, load_csv
from particle_files import write_hdf5


def particles(rng, positions, masses=None):
    """{type: datasets} for {type: positions}, with shuffled IDs and random velocities."""
    ids = iter(rng.permutation(sum(map(len, positions.values()))) + 1)
    return {
        kind: {
            "Coordinates": np.asarray(points, float),
            "Velocities": rng.normal(size=(len(points), 3)),
            "Masses": np.broadcast_to((masses or {}).get(kind, 1.0), len(points)),
            "ParticleIDs": np.fromiter(ids, np.uint64, len(points)),
        }
        for kind, points in positions.items()
    }


def shuffled(rng, by_type):
    orders = {kind: rng.permutation(len(fields["Masses"])) for kind, fields in by_type.items()}
    return {
        kind: {name: values[orders[kind]] for name, values in fields.items()}
        for kind, fields in by_type.items()
    }


def joined(by_type, name):
    return np.concatenate([fields[name] for fields in by_type.values()])


def clustered(rng, count, box, clumps=12):
    """Half are spread evenly, and half in clumps, of which one sits on a corner of the box."""
    centers = np.vstack([np.zeros(3), rng.uniform(size=(clumps - 1, 3))]) * box
    members = centers[rng.integers(clumps, size=count // 2)]
    members += rng.normal(size=members.shape) * rng.uniform(0, 0.04 * np.min(box), (count // 2, 1))
    return np.vstack([members, rng.uniform(size=(count - count // 2, 3)) * box]) % box


def read_catalog(path):
    with h5py.File(path) as file:
        datasets = {name: data[:] for name, data in file["Group"].items()}
        return {**datasets, "ID": file["IDs/ID"][:], **file["Header"].attrs}


def assert_same_catalog(first, second):
    assert first.keys() == second.keys()
    for name, values in first.items():
        assert values.tobytes() == second[name].tobytes(), name


def analyze(command, path, *settings, **options):
    """The catalog or the spectrum of a file; `settings` are such as "group_min_members=2"."""
    output = path.with_name("found.csv" if command == "power" else "found.hdf5")
    assignments = [f"--set=output.{setting}" for setting in settings]
    asphodel(command, path, output, "--overwrite", *assignments, **options)
    return load_csv(output) if command == "power" else read_catalog(output)


def write_box(directory, by_type, box, **header):
    return write_hdf5(directory / "box.hdf5", by_type, BoxSize=box, **header)
