"""A writer of Phantom's dumps that shares no code with ours, and a small disk to put into them."""

import struct

import numpy as np

TITLE = "FT:Phantom:2026.0.1: (hydro): 01/01/2026 00:00:00.0"
# These make Phantom's G, 6.672041e-8 in cgs, equal to 1.
UNITS = {"udist": 1.496e13, "umass": 1.9891e33, "utime": 5022728.790082334}
POLYK = 0.0025
GAS_MASS = 2.0**-20
BOX = {"xmin": -1.0, "xmax": 1.0, "ymin": 2.0, "ymax": 4.0, "zmin": -3.0, "zmax": -1.0}


def columns(positions, velocities, **others):
    vectors = dict(
        zip(["x", "y", "z", "vx", "vy", "vz"], [*positions.T, *velocities.T], strict=True)
    )
    return vectors | {tag: np.full(len(positions), value) for tag, value in others.items()}


def vectors(rows, prefix=""):
    return np.column_stack([rows[prefix + axis] for axis in "xyz"])


def disk(count=300, seed=1):
    """Gas on circular orbits around a unit mass at the origin, in values that floats hold."""
    rng = np.random.default_rng(seed)
    radius, angle = rng.uniform(4, 8, count), rng.uniform(0, 2 * np.pi, count)
    cos, sin = np.cos(angle), np.sin(angle)
    positions = np.column_stack([radius * cos, radius * sin, rng.normal(0, 0.5, count)])
    velocities = np.column_stack([-sin, cos, 0 * cos]) / np.sqrt(radius)[:, None]
    rounded = (values.astype("f4").astype("f8") for values in (positions, velocities))
    h = rng.uniform(0.5, 1, count).astype("f4")
    return columns(*rounded, h=h, iorig=rng.permutation(count) + 1)


def stars(*masses_and_places, **others):
    """Sinks at rest, from (mass, x). By default, one unit of mass at the origin."""
    masses, places = np.array(masses_and_places or [(1, 0)], dtype=float).T
    positions = np.outer(places, [1, 0, 0])
    return columns(positions, 0 * positions, **{"m": masses, "h": 0.25, **others})


def cube(per_side=6, **others):
    """A lattice that fills BOX."""
    positions = (np.indices([per_side] * 3).reshape(3, -1).T + 0.5) * 2 / per_side + [-1, 2, -3]
    return columns(positions, 0 * positions, h=np.float32(2.4 / per_side), **others)


def dump_bytes(
    particles, sinks=None, *, fields=None, order="<", real="f8", cuts=(), title=TITLE, **header
):
    """Another MPI process begins at each row of `cuts`. A header value of None is left out.

    `fields` are the arrays of the fourth block, which has the magnetic field.
    """
    kinds = [order + kind for kind in ("i4", "i1", "i2", "i4", "i8", real, "f4", "f8")]

    def record(content):
        marker = struct.pack(order + "i", len(content))
        return marker + content + marker

    def numbers(values, kind):
        return np.asarray(values).astype(kinds[kind]).tobytes()

    def tags(names):
        return record("".join(name.ljust(16) for name in names).encode())

    def block(rows, span):
        kind_of = {"int8": 1, "int64": 4, "float64": 5, "float32": 6}
        arrays = sorted((kind_of[rows[tag].dtype.name], tag) for tag in rows)
        counts = np.bincount([kind for kind, _ in arrays], minlength=8)
        head = record(numbers(len(rows[arrays[0][1]][span]) if rows else 0, 4) + numbers(counts, 3))
        return head, b"".join(
            tags([tag]) + record(numbers(rows[tag][span], kind)) for kind, tag in arrays
        )

    count = len(particles["x"])
    types = np.bincount(particles.get("itype", [1] * count), minlength=9)[1:]
    usual = {"nparttot": count, "ntypes": len(types), "npartoftype": types, "majorv": 2026}
    usual |= {"nblocks": len(cuts) + 1, "iexternalforce": 0, "ieos": 3, "isink": 0}
    usual |= {"gamma": 1.0, "RK2": 1.5 * POLYK, "qfacdisc": 0.25, "time": 2.0, "hfact": 1.25}
    usual |= {"massoftype": GAS_MASS * np.arange(1, 9), **UNITS}
    lists = [[] for _ in kinds]
    for tag, values in (usual | header).items():
        for value in [] if values is None else np.atleast_1d(values):
            lists[7 if tag in UNITS else 5 if value.dtype == float else 0].append((tag, value))

    parts = [record(numbers(60769, 0) + numbers(60878, 5) + numbers([60878, 1, 690706], 0))]
    parts.append(record(title.ljust(100).encode()))
    for kind, entries in enumerate(lists):
        parts.append(record(numbers(len(entries), 0)))
        if entries:
            names, values = zip(*entries, strict=True)
            parts += [tags(names), record(numbers(values, kind))]
    parts.append(record(numbers((4 if fields else 2) * (len(cuts) + 1), 0)))
    for start, end in zip([0, *cuts], [*cuts, count], strict=True):
        blocks = [block(particles, slice(start, end)), block(sinks or {}, slice(None))]
        if fields:
            blocks += [block({}, slice(None)), block(fields, slice(start, end))]
        heads, bodies = zip(*blocks, strict=True)
        parts += [*heads, *bodies]
    return b"".join(parts)


def write_dump(directory, particles, sinks=None, **options):
    path = directory / "dump"
    path.write_bytes(dump_bytes(particles, sinks, **options))
    return path
