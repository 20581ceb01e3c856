"""Field lines over images, for fields whose lines are known."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from asphodel import plot
from asphodel.plot import command
from written_snapshots import write_snapshot, write_statistics

CENTER = np.array([5.0, -3, 2])
QUICK = {"pixels": 40, "units": "code", "field_lines": True, "line_density": 0.3}


def gas(field, dimension=3, side=12):
    """A lattice of width 2 about CENTER, which rotates about (0, 1, 1)."""
    offsets = np.zeros((side**dimension, 3))
    offsets[:, :dimension] = (np.indices([side] * dimension).reshape(dimension, -1).T + 0.5) / side
    offsets[:, :dimension] = 2 * offsets[:, :dimension] - 1
    ones = np.ones(len(offsets))
    datasets = {
        "Coordinates": offsets + CENTER * (np.arange(3) < dimension),
        "Velocities": np.cross([0, 1, 1], offsets),
        "Masses": ones * (2 / side) ** dimension,
        "Density": ones,
        "Pressure": ones,
        "SmoothingLength": ones * 4.6 / side,
    }
    return {0: datasets | ({"MagneticField": field(offsets)} if field else {})}


def uniform(*vector):
    return lambda offsets: np.tile(np.array(vector, float), (len(offsets), 1))


def lines_of(figure, panel=0):
    collections = figure.axes[panel].collections
    drawn = [each for each in collections if each.get_label() == "field lines"]
    return [line for each in drawn for line in each.get_segments()]


def directions(figure):
    steps = np.vstack([np.diff(line, axis=0) for line in lines_of(figure)])
    steps = steps[np.hypot(*steps.T) > 1e-6]
    return steps / np.hypot(*steps.T)[:, None]


@pytest.mark.parametrize(
    ("dimension", "what", "axis", "plane"),
    [(2, "density", "z", [0, 1]), (3, "column_density", "y", [0, 2]), (3, "pressure", "x", [1, 2])],
)
def test_lines_keep_to_the_ellipses_of_a_flux_function(tmp_path, dimension, what, axis, plane):
    def field(offsets):
        """The curl of a^2 + 3 b^2, with a stronger part along the line of sight."""
        values = np.full_like(offsets, 9e-6)
        values[:, plane] = offsets[:, plane[::-1]] * [3e-6, -1e-6]
        return values

    side = 12 if dimension == 3 else 30
    snapshot = write_snapshot(tmp_path, gas(field, dimension, side), dimension=dimension)
    lines = lines_of(snapshot.plot(what, axis=axis, width=1.2, **QUICK))
    points = [line - CENTER[plane] for line in lines]
    assert np.ptp(np.vstack(points), axis=0) == pytest.approx(1.2, abs=0.1)
    for line in points:
        assert np.ptp(np.sqrt(line**2 @ [1, 3])) < 0.02
        # Clockwise, as the field points.
        assert np.sum(line[:-1, 0] * line[1:, 1] - line[:-1, 1] * line[1:, 0]) <= 0


def test_lines_follow_a_tilted_view_and_the_units_of_the_axes(tmp_path):
    snapshot = write_snapshot(tmp_path, gas(uniform(1, 2, 2)))
    options = QUICK | {"units": "km", "center": "mass", "width": 1.5}
    figure = snapshot.plot(axis="edge-on", **options)
    assert directions(figure) == pytest.approx(np.ones_like(directions(figure)) * [1, 8**0.5] / 3)
    # They end in the middle of the last of 40 pixels.
    assert np.abs(np.vstack(lines_of(figure))).max() == pytest.approx(0.75 * 3e8 * 39 / 40)


def test_a_slice_has_the_lines_of_its_plane_and_a_slab_those_of_its_gas(tmp_path):
    snapshot = write_snapshot(
        tmp_path, gas(lambda r: np.where(r[:, 2:] > 0, [1.0, 0, 0], [0, 2, 0]))
    )
    above = {"center": CENTER + np.array([0, 0, 0.7]), "width": 1, **QUICK}
    for options, expected in [
        ({"what": "density"}, [1, 0]),
        ({"depth": 1}, [1, 0]),
        ({}, np.array([1, 2]) / 5**0.5),
    ]:
        assert np.abs(directions(snapshot.plot(**above, **options)) - expected).max() < 1e-6


def test_no_lines_are_drawn_in_empty_space_or_for_a_field_seen_end_on(tmp_path):
    snapshot = write_snapshot(tmp_path, gas(uniform(1e-9, 0, 1)))
    assert not lines_of(snapshot.plot(**QUICK))
    points = np.vstack(lines_of(snapshot.plot(axis="y", width=6, **QUICK | {"line_density": 1})))
    assert 1 < np.abs(points - CENTER[[0, 2]]).max() < 1.4


def test_each_frame_of_a_movie_has_its_own_lines_alone(tmp_path):
    run = [
        write_snapshot(tmp_path, gas(uniform(*field), side=6), number=number)
        for number, field in enumerate([(1, 0, 0), (0, 1, 0)])
    ]
    figure = Figure(figsize=(1.5, 1.5))
    axes = figure.add_subplot()
    path = plot.movie(run, tmp_path / "lines.gif", ax=axes, colorbar=False, **QUICK)
    assert Image.open(path).n_frames == 2
    assert np.abs(directions(figure) - [0, 1]).max() < 1e-6
    assert len(axes.patches) == len(run[1].plot(**QUICK).axes[0].patches)


def test_the_command_draws_lines_and_says_why_it_cannot(tmp_path, capsys):
    path = write_snapshot(tmp_path, gas(uniform(1, 0, 0), side=6)).path
    words = ["projection", "--field-lines", str(path), "--pixels", "24", "--line-density"]
    sparse, dense = (len(lines_of(command.draw(command.parse([*words, n])))) for n in (".3", ".9"))
    assert 2 * sparse < dense < 4 * sparse
    assert command.main([*words, "0"]) == 2
    write_snapshot(tmp_path, gas(None, side=6))
    assert command.main([*words, "1"]) == 2
    errors = capsys.readouterr().err
    assert "line_density is 0.0; expected 0.2 to 10" in errors
    assert "has no MagneticField, and so no field lines" in errors


@pytest.mark.parametrize(
    ("what", "units", "label", "value"),
    [
        ("magnetic_field_strength", None, "magnetic field strength [μG]", 50),
        ("magnetic_field_y", "nT", "y magnetic field [nT]", 4),
        ("magnetic_pressure", "Pa", "magnetic pressure [Pa]", 25e-18 / (8e-7 * np.pi)),
    ],
)
def test_the_field_and_its_pressure_have_colors_in_their_units(tmp_path, what, units, label, value):
    snapshot = write_snapshot(tmp_path, gas(uniform(3e-5, 4e-5, 0), side=6))
    limits = (0, "1e-8 T") if "field" in what else None
    image = snapshot.plot(what, pixels=8, width=1, units=units, limits=limits).axes[0].images[0]
    assert image.colorbar.ax.get_ylabel() == label
    assert np.asarray(image.get_array()) == pytest.approx(value, rel=1e-9, abs=0)
    assert not limits or image.norm.vmax == pytest.approx(2 * 50 if units is None else 10)


def test_conservation_counts_the_magnetic_energy_and_shows_the_divergence(tmp_path):
    write_snapshot(tmp_path, gas(uniform(1, 0, 0), side=4))
    columns = {"time": [0, 1, 2], "kinetic_energy": [1, 1, 1], "thermal_energy": [1, 1, 1]}
    columns |= {"potential_energy": [0, 0, 0], "magnetic_energy": [6, 7, 8]}
    columns |= {"total_energy": [8, 9, 10], "divergence_error": [1e-17, 1e-3, 2e-3]}
    write_statistics(tmp_path, columns | {"largest_divergence_error": [0, 0.1, 0.3]})
    words = ["conservation", str(tmp_path), "--units", "code", "--panels"]
    figure = command.draw(command.parse([*words, "energy", "energy_drift", "divergence"]))
    energy, drift, divergence = (
        {line.get_label(): list(line.get_ydata()) for line in axes.lines} for axes in figure.axes
    )
    assert energy["magnetic"] == [6, 7, 8]
    assert list(drift.values()) == [[0, 0.1, 0.2]]
    assert divergence == {"mean": [1e-17, 1e-3, 2e-3], "largest": [0, 0.1, 0.3]}
    assert figure.axes[2].get_ylim()[0] == pytest.approx(2e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", ["slice", "projection"])
def test_beta_has_colors_where_there_is_a_field(tmp_path, kind):
    groups = gas(lambda offsets: (offsets[:, :1] > 0) * [0, 0, 2.0])
    snapshot = write_snapshot(tmp_path, groups, permeability=3)
    beta = plot.render(snapshot, "plasma_beta", kind=kind, width=2, pixels=20).values.d
    assert np.isnan(beta[:, :10]).all()
    assert beta[:, 15:] == pytest.approx(1.5)
