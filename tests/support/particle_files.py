"""Particles with known values, and writers of other codes' formats that share no code with ours."""

import struct

import h5py
import numpy as np

from harness import asphodel, assert_same_snapshot, write_parameters

GAS_FIELDS = {"InternalEnergy": "U", "Density": "RHO", "SmoothingLength": "HSML"}


def sample(counts=(11, 0, 7, 0, 0, 2), seed=1):
    """{type: datasets}, in values that half precision holds exactly."""
    rng = np.random.default_rng(seed)
    ids = iter(rng.permutation(sum(counts)) + 1)
    particles = {}
    for kind in np.flatnonzero(counts):
        count = counts[kind]
        particles[kind] = {
            "Coordinates": rng.integers(-512, 512, (count, 3)) / 512,
            "Velocities": rng.integers(-512, 512, (count, 3)) / 64,
            "ParticleIDs": np.fromiter(ids, np.uint64, count),
        }
        for name in ["Masses", *(GAS_FIELDS if kind == 0 else [])]:
            particles[kind][name] = rng.integers(1, 512, count) / 256
    return particles


def without(particles, *names):
    return {
        kind: {name: values for name, values in fields.items() if name not in names}
        for kind, fields in particles.items()
    }


def split(particles, parts):
    """Consecutive pieces of every type; a piece leaves out the types of which it has nothing."""
    return [
        {
            kind: {name: np.array_split(values, parts)[part] for name, values in fields.items()}
            for kind, fields in particles.items()
            if part < len(fields["Coordinates"])
        }
        for part in range(parts)
    ]


def counts_of(particles):
    return [len(particles[kind]["Coordinates"]) if kind in particles else 0 for kind in range(6)]


def gadget_header(counts, order="<", masses=(0,) * 6, new=False, **values):
    get = {"time": 0, "redshift": 0, "box": 0, "files": 0, "cooling": 0, "entropy": 0} | values
    times = get["time"], get["redshift"]
    if new:
        fields = *counts, *counts, *masses, *times, get["box"], get["files"]
        return struct.pack(order + "12q9di20x", *fields)
    fields = *counts, *masses, *times, get["cooling"], get["files"], get["box"], get["entropy"]
    return struct.pack(order + "6I8d32x2id56xi60x", *fields)


def gadget_bytes(particles, order="<", labels=False, real="f4", ids="u4", extra=None, **header):
    """`extra` maps a block's label to further (label, bytes) records that come after it."""
    names = {"Coordinates": "POS", "Velocities": "VEL", "ParticleIDs": "ID", "Masses": "MASS"}
    records = [("HEAD", gadget_header(counts_of(particles), order, **header))]
    for name, label in (names | GAS_FIELDS).items():
        arrays = [fields[name].ravel() for fields in particles.values() if name in fields]
        if arrays:
            data = np.concatenate(arrays).astype(order + (ids if label == "ID" else real))
            records += [(label, data.tobytes()), *(extra or {}).get(label, [])]

    def record(data):
        marker = struct.pack(order + "I", len(data))
        return marker + data + marker

    def title(label, data):
        return record(struct.pack(order + "4sI", label.ljust(4).encode(), len(data) + 8))

    return b"".join((title(*item) if labels else b"") + record(item[1]) for item in records)


def write_hdf5(path, particles, groups=None, compression=None, **header):
    """`groups` maps further groups to their attributes."""
    with h5py.File(path, "w") as file:
        attributes = {"Header": {"NumPart_ThisFile": counts_of(particles), **header}}
        for name, values in (attributes | (groups or {})).items():
            file.create_group(name).attrs.update(values)
        for kind, fields in particles.items():
            for name, values in fields.items():
                file.create_dataset(f"PartType{kind}/{name}", data=values, compression=compression)
    return path


def read_hdf5(path):
    with h5py.File(path) as file:
        return {
            kind: {name: data[:] for name, data in file[f"PartType{kind}"].items()}
            for kind in range(6)
            if f"PartType{kind}" in file
        }


def converted(path, *, ranks=1):
    """What the program finds in a file, through its conversion to plain GADGET HDF5."""
    target = path.with_name("converted.hdf5")
    asphodel("convert", path, target, "--format", "gadget_hdf5", "--overwrite", ranks=ranks)
    return read_hdf5(target)


def assert_same_particles(found, expected):
    assert found.keys() == expected.keys()
    for kind, fields in expected.items():
        assert found[kind].keys() == fields.keys()
        for name, values in fields.items():
            np.testing.assert_array_equal(found[kind][name], values, err_msg=f"{kind} {name}")


def assert_converts_alike_on_three_ranks(path):
    one, three = (path.with_name(f"{ranks}.hdf5") for ranks in (1, 3))
    asphodel("convert", path, one)
    asphodel("convert", path, three, ranks=3)
    assert_same_snapshot(one, three)


def info(path):
    lines = asphodel("info", path).stdout.splitlines()
    return {key: value.strip() for key, value in (line.split(":", 1) for line in lines)}


def set_up(path, settings=None, **options):
    """Takes a file as a run's initial conditions, and writes them to set_up.hdf5 beside it."""
    parameters = {"initial_conditions.file": path.name, "time.end": 9, **(settings or {})}
    file = write_parameters(path.with_name("set_up.yml"), parameters)
    return asphodel("ic", file, path.with_name("set_up.hdf5"), "--overwrite", **options)


def refusal(path, ranks=1):
    """The one line with which a file is refused as initial conditions."""
    lines = set_up(path, status=2, ranks=ranks).stderr.splitlines()
    assert len(lines) == 1, lines
    assert path.name.split(".")[0] in lines[0]
    assert not list(path.parent.glob("set_up.hdf5*"))
    return lines[0]
