"""The units that a table of particles states, and the tables of SPLASH and DualSPHysics."""

import h5py
import numpy as np
import pytest

from harness import asphodel, lattice, load_snapshot
from particle_files import assert_converts_alike_on_three_ranks, converted, refusal, set_up

PARSEC, SUN, MYR = 3.0856775814913674e18, 1.988409870698051e33, 3.15576e13
CGS = {"units": {"length": "cm", "mass": "g", "time": "s"}, "time.end": 1e20}
POINTS = lattice(4)


def saved(tmp_path, lines):
    (tmp_path / "table").write_text("\n".join(lines) + "\n")
    return tmp_path / "table"


def cloud(tmp_path, head, separator=","):
    """The columns are x y z vx vy vz mass u, and the last five are the same in each row."""
    return saved(tmp_path, [head, *(separator.join(map(str, [*x, 2, 0, 0, 3, 5])) for x in POINTS)])


def started(path, settings=None, kind=0):
    """The particles with which a run starts, their time and the warnings."""
    warnings = set_up(path, settings).stderr
    with h5py.File(path.with_name("set_up.hdf5")) as file:
        time = file["Header"].attrs["Time"].item()
    return load_snapshot(path.with_name("set_up.hdf5"), kind), time, warnings


NAMES = "x,y,z,vx,vy,vz,mass,u"
HEADS = [
    "x [pc],y [pc],z [pc],vx [km/s],vy [km/s],vz [km/s],mass [Msun],u [km^2/s^2]",
    "x (pc),y,z,vx (km s-1),vy,vz,mass (M_sun),u",
    "x_pc,y_pc,z/pc,vx_kms,vy in km/s,vz,m/Msun,u [1e10 erg/g]",
    f"{NAMES}\npc,pc,pc,km/s,km/s,km/s,Msun,(km/s)^2",
    f"{NAMES}\n# [pc],[pc],[pc],[km/s],[km/s],[km/s],[Msun],[-]",
    f"# units: pc, Msun, km/s\n{NAMES}",
    f"# Units = pc 1e0 Msun km/s\n{NAMES}",
    f"# units: length = pc; mass = Msun; velocity = km/s\n{NAMES}",
    f"Positions are in pc, velocities in km/s, masses in Msun.\n{NAMES}",
    f"# x [pc]  vx [km/s]  mass [Msun]\n{NAMES}",
    f"# UnitLength_in_cm = {PARSEC}\n# mass_unit: Msun\n# velocity unit = km/s\n{NAMES}",
    f"# units_cm_g_s = {PARSEC} {SUN} {PARSEC / 1e5}\n{NAMES}",
    "# units: cgs\nx [pc],y [pc],z [pc],vx [km/s],vy,vz,mass [Msun],u [km2/s2]",
]


@pytest.mark.parametrize("head", HEADS)
def test_stated_units_are_converted(tmp_path, head):
    gas, time, _ = started(cloud(tmp_path, f"# time = 2 Myr\n{head}"), CGS)
    assert gas["Coordinates"] == pytest.approx(POINTS * PARSEC)
    assert gas["Velocities"][:, 0] == pytest.approx(2e5)
    assert gas["Masses"] == pytest.approx(3 * SUN)
    assert gas["InternalEnergy"] == pytest.approx(5e10)
    assert time == pytest.approx(2 * MYR)


def test_without_units_of_its_own_a_run_takes_the_tables(tmp_path):
    head = "# box_size = 0.002 kpc\n" + HEADS[0].replace("y [pc]", "y [0.5 pc]")
    gas, _, warnings = started(cloud(tmp_path, head), {"box.boundaries": "open"})
    assert gas["Coordinates"] == pytest.approx(POINTS * [1, 0.5, 1])
    assert "without a unit" not in warnings
    with h5py.File(tmp_path / "set_up.hdf5") as file:
        assert file["Units"].attrs["Unit length in cgs (U_L)"] == pytest.approx(PARSEC)
        assert file["Asphodel"].attrs["BoxSize"] == pytest.approx(2)


def test_a_table_with_some_units_needs_a_run_in_those(tmp_path):
    path = cloud(tmp_path, NAMES.replace("x,", "x [kpc],", 1))
    for units in {}, {"units": {"length": "kpc", "mass": "Msun"}}:
        gas, _, warnings = started(path, units)
        assert gas["Coordinates"] == pytest.approx(POINTS)
        assert gas["Masses"] == pytest.approx(3)
        assert "taken in the run's units: 'y', 'z', 'vx'" in warnings
        with h5py.File(tmp_path / "set_up.hdf5") as file:
            assert file["Units"].attrs["Unit length in cgs (U_L)"] == pytest.approx(1e3 * PARSEC)
    assert "can be converted only if" in set_up(path, {"units.length": "pc"}, status=2).stderr


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        (HEADS[0].replace("x [pc]", "x [kpc/h]"), ":1: column 'x [kpc/h]' has the unknown unit"),
        (HEADS[0].replace("Msun", "pc"), ":1: column 'mass [pc]' is taken for mass, which cannot"),
        (HEADS[3].replace("Msun", "stone"), ":1: column 'mass' has the unknown unit 'stone'"),
        (NAMES.replace(",u", ",rho [g/cc]"), ":1: the unit of column 'rho [g/cc]' cannot be"),
        (f"# units: kpc/h, Msun, km/s\n{NAMES}", ":1: 'kpc/h' is no known unit"),
        (f"# units: pc\n# length_unit = kpc\n{NAMES}", ":2: two units of one kind"),
        (f"# units_cm_g_s = 1 0 1\n{NAMES}", ":1: a unit is 0"),
    ],
)
def test_a_unit_that_cannot_be_used_is_refused(tmp_path, head, cause):
    assert cause in refusal(cloud(tmp_path, head))


def splash(counts, *, scaled=True, itype=True):
    """As `splash to ascii` writes it. The mass tells the type, which counts from 1."""
    names = ["x", "y", "z", "particle mass", "div v", "v_x", "v_y", "v_z", "u"]
    labels = [*["[pc]"] * 3, "[M_{Sun}]", "[1/s]", *["[km/s]"] * 3, "[erg/g]"]
    sizes = np.array([3, 3, 3, 10, 1, 0.2, 0.2, 0.2, 4e8])
    if scaled:
        names = [f"{name} {label}" for name, label in zip(names, labels, strict=True)]
    kinds = np.repeat(np.arange(1, len(counts) + 1), list(counts.values()))
    rows = [[*x, kind, 0, 1, 0, 0, 1] for x, kind in zip(lattice(5), kinds, strict=False)]
    return [
        "# time:             time unit ( Myr)",
        f"#   {0.5 * (4 if scaled else 1):.7E}   4.0000000E+00",
        "#",
        "# npart:" + "".join(f"{name:>13}" for name in counts),
        "#       " + "".join(f"{count:13}" for count in counts.values()),
        "# units:",
        "#" + "".join(f"{size:23.15E} " for size in sizes),
        "# " + "".join(f" {label:23}" for label in labels),
        "#",
        "# " + "".join(f"{name:24}" for name in names) + "itype" * itype,
        *(
            "".join(f"{value:23.15E} " for value in row * (sizes if scaled else np.ones(9)))
            + str(row[3]) * itype
            for row in rows
        ),
    ]


COUNTS = {"gas": 100, "dust (old)": 0, "sink": 2, "star": 5, "dark matter": 7}


@pytest.mark.parametrize(("scaled", "itype"), [(True, True), (False, True), (True, False)])
def test_splash_has_its_units_time_and_types(tmp_path, scaled, itype):
    path = saved(tmp_path, splash(COUNTS, scaled=scaled, itype=itype))
    gas, time, warnings = started(path, CGS)
    assert gas["Coordinates"] == pytest.approx(lattice(5)[:100] * 3 * PARSEC)
    assert gas["Velocities"][:, 0] == pytest.approx(2e4)
    assert gas["InternalEnergy"] == pytest.approx(4e8)
    assert time == pytest.approx(2 * MYR)
    assert "unknown columns: 'div v" in warnings
    assert "2 sinks are read as particles of type 5" in warnings
    for kind, count, mass in (0, 100, 10), (5, 2, 30), (4, 5, 40), (1, 7, 50):
        masses = load_snapshot(tmp_path / "set_up.hdf5", kind)["Masses"]
        assert masses == pytest.approx([mass * SUN] * count)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (splash(COUNTS)[:-1], ":4: the header counts 7 particles of type 1, and there are 6"),
        (splash(COUNTS, itype=False)[:-1], ":4: the header counts 114 particles, and there are"),
        (splash({**COUNTS, "dust (old)": 3}), ":4: there are 3 particles of the type 'dust (old)'"),
        (splash(COUNTS)[5:], ":106: column itype has '3', which is not 1 for gas"),
    ],
    ids=["cut", "cut without itype", "dust", "no npart"],
)
def test_splash_is_refused_with_the_cause(tmp_path, lines, cause):
    assert cause in refusal(saved(tmp_path, lines))


def test_a_real_file_of_splash(tmp_path, shared):
    path = tmp_path / "table"
    path.write_bytes((shared / "data/splash_two_sinks.ascii").read_bytes())
    gas, time, _ = started(path, CGS)
    assert gas["Masses"] == pytest.approx([0.1217493948516155 * SUN] * 512)
    assert gas["InternalEnergy"] == pytest.approx(4e8)
    assert time == pytest.approx(0.73343723 * MYR)
    sinks = load_snapshot(tmp_path / "set_up.hdf5", 5)
    assert sinks["Coordinates"][:, 0] == pytest.approx([1.2 * PARSEC, 1.8 * PARSEC])


KINDS = np.tile([0, 3, 1, 3, 3, 2, 3, 3], 8)


def dualsphysics(separator=";"):
    lines = [
        "TimeStep [s];Np;Nbound;Nfixed;Nmoving;Nfloat;Nfluid",
        "0.25;64;24;8;8;8;40",
        "",
        "Pos.x [m];Pos.y [m];Pos.z [m];Idp;Vel.x [m/s];Vel.y [m/s];Vel.z [m/s];Rhop [kg/m^3];"
        "Mass [kg];Press [Pa];Type;Mk;",
        *(
            f"{x};{y};{z};{i};2;0;0;1001;15.625;400;{KINDS[i]};1;"
            for i, (x, y, z) in enumerate(POINTS)
        ),
    ]
    return [line.replace(";", separator) for line in lines]


@pytest.mark.sanitize
@pytest.mark.parametrize(("separator", "ranks"), [(";", 1), (",", 3)])
def test_of_dualsphysics_only_the_fluid_is_read(tmp_path, separator, ranks):
    path = saved(tmp_path, dualsphysics(separator))
    found = converted(path, ranks=ranks)
    assert list(found) == [0]
    np.testing.assert_array_equal(found[0]["ParticleIDs"], np.flatnonzero(KINDS == 3))
    np.testing.assert_array_equal(found[0]["Coordinates"], POINTS[KINDS == 3])
    assert found[0]["Density"] == pytest.approx(1001)
    assert "leaving out 24 particles" in asphodel("convert", path, tmp_path / "out.csv").stderr
    text = (tmp_path / "out.csv").read_text()
    assert "# time = 0.25\n" in text
    assert "# units_cm_g_s = 100 1000 1\n" in text


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Type", "Zone", "without a column Type, walls cannot be told from the fluid"),
        ("Mass [kg]", "Vol [m^3]", ":4: there is no column mass"),
        (";8;40", ";8;41", ":1: the header counts 41 particles of gas or liquid, and there are 40"),
    ],
)
def test_dualsphysics_is_refused_with_the_cause(tmp_path, old, new, cause):
    assert cause in refusal(saved(tmp_path, [line.replace(old, new) for line in dualsphysics()]))


def test_a_conversion_to_gadget_binary_says_that_it_drops_the_units(tmp_path):
    path = cloud(tmp_path, "x [pc],y [pc],z [pc],vx,vy,vz,mass,u")
    assert "are not kept" in asphodel("convert", path, tmp_path / "out.gadget").stderr


@pytest.mark.parametrize("suffix", ["hdf5", "csv"])
@pytest.mark.parametrize(
    "head",
    [
        "x [pc],y [pc],z [pc],vx,vy,vz,mass,u",
        "x [pc],y [pc],z [pc],vx,vy,vz,mass [Msun],u",
        f"# time = 2\n# units: pc, km/s\n{NAMES}",
        f"# time = 2 Myr\n{NAMES}",
    ],
)
def test_a_conversion_keeps_an_incomplete_set_of_units(tmp_path, head, suffix):
    path, copy = cloud(tmp_path, head), tmp_path / f"copy.{suffix}"
    asphodel("convert", path, copy)
    found = []
    for source in (path, copy):
        particles, time, _ = started(source)
        with h5py.File(tmp_path / "set_up.hdf5") as file:
            units = {name: value.item() for name, value in file["Units"].attrs.items()}
        found.append(
            (units, time, {name: np.asarray(v).tobytes() for name, v in particles.items()})
        )
    assert found[0] == found[1]
    assert max(found[0][0].values()) > 1e13


@pytest.mark.parametrize("order", [1, -1])
def test_a_stated_redshift_wins_over_a_time(tmp_path, order):
    path = cloud(tmp_path, "\n".join([*["# redshift = 49", "# time = 5 Myr"][::order], NAMES]))
    asphodel("convert", path, tmp_path / "out.hdf5")
    assert load_snapshot(tmp_path / "out.hdf5")["Time"] == 0.02


@pytest.mark.parametrize("line", ["# dimensions: 2 2 2", "# dimensions = 1, 1, 1", "# dim: 2 x 2"])
def test_the_sides_of_a_box_are_no_dimension(tmp_path, line):
    particles, _, warnings = started(cloud(tmp_path, f"{line}\n{NAMES}"))
    assert np.array_equal(particles["Coordinates"], POINTS)
    assert "sets nothing" in warnings


@pytest.mark.parametrize(
    "lines",
    [splash(COUNTS, scaled=False), splash(COUNTS, itype=False), dualsphysics()],
    ids=["splash", "splash by order", "dualsphysics"],
)
def test_ranks_change_no_bit_of_a_conversion(tmp_path, lines):
    assert_converts_alike_on_three_ranks(saved(tmp_path, lines))
