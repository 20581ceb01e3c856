"""The solver from Python in one process, against the command line and exact solutions."""

import gc
import os
import signal
import subprocess
import threading

import astropy.units as u
import numpy as np
import pytest
import unyt

from asphodel import InputError, Simulation, Snapshot, SolverError, setup
from asphodel.solver import attention
from harness import assert_same_snapshot, lattice, load_snapshot, run, write_ic

UNITS = {"length": "pc", "mass": "Msun", "time": "Myr"}
SEDOV = {"initial_conditions": {"problem": "sedov", "resolution": 14}}
EVRARD = {"initial_conditions": {"problem": "evrard", "resolution": 10}}


@pytest.fixture
def gas(tmp_path):
    return Simulation(write_ic(tmp_path / "ic.hdf5", lattice(6), box=1.0), units=UNITS)


def assert_has_the_bits_of(simulation, expected):
    snapshot = simulation.snapshot()
    assert_same_snapshot(snapshot.path, expected)


@pytest.mark.quick
def test_looking_in_after_every_step_leaves_the_bits_of_the_command_line(tmp_path):
    expected = run(tmp_path, EVRARD | {"output.snapshot_interval": 0.3})
    simulation, times = Simulation(tmp_path / "params.yml"), []

    def look(now):
        times.append(float(now.time))
        assert now["Potential"].max() < 0 < now.statistics()["kinetic_energy"]

    simulation.advance(callback=look)
    assert_has_the_bits_of(simulation, expected.snapshots[-1])
    assert len(times) == simulation.steps
    assert np.all(np.diff(times) > 0)
    stored, last_row = expected.snapshot(), expected.table("statistics")[-1]
    for name in "ParticleIDs", "Coordinates", "Density":
        assert np.array_equal(np.asarray(simulation[name], stored[name].dtype), stored[name])
    assert {name: float(value) for name, value in simulation.statistics().items()} == dict(
        zip(last_row.dtype.names, last_row, strict=True)
    )


@pytest.mark.parametrize(
    ("every", "end"), [("30 kyr", "100 kyr"), (3e4 * u.yr, 0.1 * unyt.Myr), (0.03, 0.1)]
)
def test_times_with_units_and_no_end_give_the_bits_of_the_command_line(tmp_path, gas, every, end):
    settings = {"initial_conditions.file": "ic.hdf5", "units": UNITS, "time.end": "100 kyr"}
    expected = run(tmp_path, settings | {"output.snapshot_interval": "30 kyr"})
    seen = []
    gas.advance(end, every=every, callback=lambda now: seen.append(now.snapshot()))
    assert [float(snapshot.time) for snapshot in seen] == [0.03, 0.06, 0.09]
    assert_has_the_bits_of(gas, expected.snapshots[-1])
    paths = [snapshot.path for snapshot in seen]
    seen.clear()
    gc.collect()
    assert not any(path.exists() for path in paths)


def test_a_checkpoint_within_a_step_goes_on_with_the_same_bits(tmp_path):
    expected = run(tmp_path, SEDOV)
    simulation, path = Simulation(**SEDOV), tmp_path / "saved/checkpoint.hdf5"
    for steps in 5, 11:
        simulation.advance(callback=lambda now, steps=steps: now.steps == steps)
        simulation.checkpoint(path)
    restored = Simulation.restore(path)
    assert restored.steps == 11
    with pytest.raises(FileExistsError):
        restored.checkpoint(path)
    with pytest.raises(InputError, match="is no checkpoint"):
        restored.checkpoint(expected.snapshots[0], overwrite=True)
    restored.advance()
    assert_has_the_bits_of(restored, expected.snapshots[-1])
    assert Snapshot(expected.snapshots[0]).time == 0


def test_a_checkpoint_of_the_program_goes_on_as_its_restart_does(tmp_path):
    run(tmp_path, SEDOV | {"time.end": 0.01})
    restored = Simulation.restore(tmp_path / "out/checkpoint.hdf5")
    restored.advance(0.03)
    expected = run(tmp_path, SEDOV | {"time.end": 0.03}, "--restart")
    assert_has_the_bits_of(restored, expected.snapshots[-1])


def test_ctrl_c_stops_between_steps_and_the_run_goes_on_with_the_same_bits(tmp_path):
    settings = {"initial_conditions": {"problem": "sedov", "resolution": 24}}
    simulation = Simulation(**settings)
    threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        simulation.advance(1000)
    assert 0 < simulation.time < 1000
    simulation.checkpoint(tmp_path / "checkpoint.hdf5")
    restored, later = Simulation.restore(tmp_path / "checkpoint.hdf5"), 1.1 * simulation.time
    for each in simulation, restored:
        each.advance(later)
    assert simulation.time == later
    assert np.array_equal(simulation["Coordinates"], restored["Coordinates"])
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_long_work_shows_a_bar_unless_told_not_to(monkeypatch, capsys):
    monkeypatch.setattr(attention, "BAR_DELAY", 0)
    simulation = Simulation(**SEDOV)
    simulation.advance(0.01, progress=False)
    assert capsys.readouterr().err == ""
    simulation.advance()
    assert "Advancing: 100%" in capsys.readouterr().err


def test_a_change_goes_on_as_a_new_run_from_the_changed_particles(tmp_path, gas):
    gas.advance(0.05)
    velocities = np.random.default_rng(1).normal(size=(216, 3)) * u.km / u.s
    gas.change(Velocities=velocities, Temperature="100 K")
    assert gas["Velocities"].to_value("km/s") == pytest.approx(velocities.value, 1e-12)
    assert gas["Temperature"].to_value("K") == pytest.approx(100, 1e-6)
    state = {name: gas[name].value for name in ("Velocities", "Masses", "InternalEnergy")}
    start = write_ic(tmp_path / "changed.hdf5", gas["Coordinates"].value, box=1.0, **state)
    settings = {"initial_conditions.file": start, "units": UNITS}
    expected = run(tmp_path, settings | {"time": {"start": 0.05, "end": 0.1}}).snapshot()
    gas.advance(0.1)
    assert gas["Coordinates"].value == pytest.approx(expected["Coordinates"], abs=1e-3)
    assert gas["Density"].value == pytest.approx(expected["Density"], 0.01)


def test_a_change_in_every_step_keeps_the_accuracy_of_a_blast():
    def rewrite(now):
        now["Velocities"] = now["Velocities"]

    plain, edited = Simulation(**SEDOV, time={"stepping": "global"}), Simulation(**SEDOV)
    plain.advance()
    edited.advance(callback=rewrite)
    assert float(edited.statistics()["total_energy"]) == pytest.approx(1, 2e-3)
    assert np.mean(np.abs(edited["Density"] / plain["Density"] - 1)) < 0.01


def test_looks_early_stops_and_edits_have_the_same_bits_on_the_emulated_gpu():
    def study(device):
        start = {"problem": "evrard", "resolution": 6}
        simulation = Simulation(initial_conditions=start, parallel={"device": device})

        def interrupt(now):
            if now["Density"].max() > 0 and now.steps == 3:
                raise InterruptedError

        with pytest.raises(InterruptedError):
            simulation.advance(0.8, callback=interrupt)
        simulation.advance(float(simulation.time) + 0.01)
        simulation["Velocities"] = 2 * simulation["Velocities"]
        masses = np.array(simulation["Masses"])
        masses[0] *= 1e-30
        with pytest.raises(InputError, match="of the mean mass"):
            simulation["Masses"] = masses
        simulation.advance(0.6)
        return simulation

    expected = study("cpu").snapshot()
    assert_has_the_bits_of(study("emulated"), expected.path)


def test_an_edit_keeps_the_accounts_and_the_sinks():
    disk = {"problem": "disk", "resolution": 10, "outer_radius": 5}
    physics = {"eos": {"type": "ideal"}, "cooling": {"type": "beta", "beta": 1}}
    simulation = Simulation(initial_conditions=disk, sinks={"accretion_radius": 1.5}, **physics)
    simulation.advance(10)
    before, spin = simulation.statistics(), simulation["Spin", 5]
    assert before["radiated_energy"] > 0 != before["accreted_energy"]
    simulation["Masses"] = simulation["Masses"]
    after = simulation.statistics()
    for name in "mass", "radiated_energy", "accreted_energy", "total_energy", "time":
        assert float(after[name]) == pytest.approx(float(before[name]), 1e-4)
    assert simulation["Spin", 5].value == pytest.approx(spin.value, 0.02)


def test_particles_come_and_go_and_no_id_is_used_twice(gas):
    gas.remove(gas["ParticleIDs"][gas["Coordinates"][:, 0].value > 0.9])
    tracers = gas.add_particles([[0.1, 0.2, 0.3], [0.5, 0.5, 0.5]], masses=1e-3, types=1,
                                velocities=["1 pc/Myr", 0, 0])  # fmt: skip
    assert list(tracers) == [217, 218]
    assert gas.counts == {0: 180, 1: 2}
    gas.advance("100 kyr")
    assert gas["Coordinates", 1][0].value == pytest.approx([0.2, 0.2, 0.3], 1e-6)
    gas.remove(gas["ParticleIDs"])
    gas.advance("200 kyr")
    assert gas.counts == {1: 2}
    assert gas["Coordinates", 1][0].value == pytest.approx([0.3, 0.2, 0.3], 1e-6)


@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        (lambda s: s.advance("5 au"), InputError, "the time must be a time"),
        (lambda s: s.advance(-1), InputError, "cannot advance"),
        (lambda s: s.advance(), ValueError, "no time.end"),
        (lambda s: s.advance(1, callback=print, every=0), ValueError, "positive"),
        (lambda s: s["Rho"], KeyError, "Density"),
        (lambda s: s["Masses", 6], KeyError, "no particle type 6"),
        (lambda s: s.change(Density=1), InputError, "cannot be set"),
        (lambda s: s.change(Masses=np.ones(5)), ValueError, r"expected \(216,\)"),
        (lambda s: s.change(Masses="1 au"), ValueError, "Masses is in AU"),
        (lambda s: s.change(Masses=2, InternalEnergy=np.nan), InputError, "InternalEnergy = nan"),
        (lambda s: s.remove([1, 999]), KeyError, "no particle 999"),
        (lambda s: s.remove(s["Masses"] > 0), TypeError, "takes IDs"),
        (lambda s: s.remove(s["ParticleIDs"]), InputError, "no particle would be left"),
        (lambda s: s.add("absent.hdf5"), InputError, "absent.hdf5"),
        (lambda s: s.snapshot(s.parameters["initial_conditions"]["file"]), InputError, "exists"),
    ],
)
def test_a_mistake_is_an_exception_and_changes_nothing(gas, mistake, kind, words):
    before = gas.statistics()
    with pytest.raises(kind, match=words):
        mistake(gas)
    assert gas.statistics() == before
    gas.advance(0.01)


def test_bad_parameters_and_failed_steps_are_exceptions_and_warnings_are_warnings():
    with pytest.raises(InputError, match=r"^unknown key 'time.edn'; did you mean 'time.end'"):
        Simulation(**SEDOV, time={"edn": 1})
    with pytest.raises(InputError, match="state no units"):
        Simulation(**SEDOV).advance("1 kyr")
    with pytest.warns(RuntimeWarning, match="outside the run"):
        Simulation(**SEDOV, output={"snapshot_times": np.array([7.0])})
    falling = {"external": {"type": "uniform", "acceleration": 100}}
    with Simulation(**SEDOV, time={"fixed_step": 0.001, "end": 9}, gravity=falling) as unstable:
        with pytest.raises(SolverError, match="particle"):
            unstable.advance()
        assert len(load_snapshot((kept := unstable.snapshot()).path)["Masses"]) == kept.counts[0]
    with pytest.raises(ValueError, match="closed"):
        unstable.advance()


@pytest.mark.parametrize(
    "mistake",
    [
        lambda s: s.advance("20 ms"),
        lambda s: s.change(Velocities=["1 km/s", 0, 0]),
        lambda s: s.add_particles([[0.5, 0.5, 0.5]], masses="1 Msun"),
        lambda s: s.add(setup.sink("1 Msun", accretion_radius="1 au")),
    ],
)
def test_a_run_without_units_takes_none_even_when_restored(tmp_path, mistake):
    Simulation(**SEDOV).checkpoint(tmp_path / "saved.hdf5")
    with pytest.raises(ValueError, match=r"no units|has none"):
        mistake(Simulation.restore(tmp_path / "saved.hdf5"))


def test_a_particle_with_an_accretion_radius_is_a_sink(gas):
    gas.add_particles([[0.5, 0.5, 0.5]], masses=1e4, types=5, accretion_radii=0.25)
    gas.advance(0.001)
    assert gas.counts[0] <= 216 - 8
    assert float(gas.statistics()["mass"]) == pytest.approx(1e4 + 1, 1e-9)


def test_mpirun_still_starts_from_a_process_that_has_run_the_solver(gas):
    assert subprocess.check_output(["mpirun", "-np", "2", "echo"]) == b"\n\n"
