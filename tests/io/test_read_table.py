"""Text tables as initial conditions, in the forms in which people save them."""

import numpy as np
import pytest

from harness import asphodel
from particle_files import assert_same_particles, converted, info, refusal

NAMES = "id,x,y,z,vx,vy,vz,mass,u"
ROWS = "7,0.5,1.25,-3.5,0.1,0.2,0.3,1.5e-3,2.5\n9,1.5,2.25,-4.5,0.4,0.5,0.6,2.5e-3,3.5\n"
CLEAN = f"{NAMES}\n{ROWS}"
EXPECTED = {
    0: {
        "ParticleIDs": [7, 9],
        "Coordinates": [[0.5, 1.25, -3.5], [1.5, 2.25, -4.5]],
        "Velocities": [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]],
        "Masses": [1.5e-3, 2.5e-3],
        "InternalEnergy": [2.5, 3.5],
    }
}
FORMS = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n").upper(),
    "old mac": CLEAN.replace("\n", "\r").strip(),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned tabs": CLEAN.replace(",", "\t\t"),
    "fortran": CLEAN.replace(",", "   ").replace("e-3", "D-03"),
    "quoted": '"' + CLEAN.replace(",", '", "').replace("\n", '"\n"')[:-1],
    "titled": f"My cloud, 2 particles\n,,,\n{NAMES}\n# x in m\n\n{ROWS},,,,,,,,\n\n",
    "savetxt": f"# {NAMES.replace(',', ' ')}\n{ROWS.replace('7,', '7.000e+00,')}",
    "pandas": f",{NAMES}\n0,{ROWS}".replace("\n9", "\n1,9"),
    "long names": f"Particle ID,x [pc],Y (pc),pos_z,V_x,V_y,V_z,M,Internal energy\n{ROWS}",
    "long names between blanks": "Particle ID x [pc] y [pc] z [pc] vx vy vz particle mass u\n"
    + ROWS.replace(",", " "),
    "numbered names": "#"
    + "".join(f" [{k:02} {name:>6}]" for k, name in enumerate(NAMES.split(","), 1))
    + f"\n{ROWS.replace(',', ' ')}",
    "markdown": "|" + f"{NAMES}\n{'---,' * 8}---\n{ROWS}".replace(",", "|").replace("\n", "|\n|"),
    "fenced": f"```csv\n{CLEAN}```\n",
    "units below the names": f"{NAMES}\n,pc,pc,pc,,,,g,\n{ROWS}",
    "notes": CLEAN.replace(",", " ").replace("5\n", "5  # a note\n"),
}


def saved(tmp_path, text):
    (tmp_path / "table").write_bytes(text if isinstance(text, bytes) else text.encode())
    return tmp_path / "table"


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_particles(tmp_path, form):
    assert_same_particles(converted(saved(tmp_path, FORMS[form])), EXPECTED)


@pytest.mark.sanitize
def test_any_number_of_ranks_finds_the_same_lines(tmp_path):
    rng = np.random.default_rng(1)
    values, types = rng.random((40, 5)), rng.integers(0, 2, 40)
    rows = [
        f"{kind},{x},{y},{z},{mass},{u if kind == 0 else ''}" + "\r\n" * rng.integers(1, 9)
        for kind, (x, y, z, mass, u) in zip(types, values, strict=True)
    ]
    text = "type,x,y,z,m,u\r\n" + "".join(rows)
    for ranks in 1, 5:
        found = converted(saved(tmp_path, text), ranks=ranks)
        np.testing.assert_array_equal(found[0]["InternalEnergy"], values[types == 0, 4])
        np.testing.assert_array_equal(found[1]["Coordinates"], values[types == 1, :3])
        np.testing.assert_array_equal(found[1]["ParticleIDs"], np.flatnonzero(types) + 1)
    line = text.count("\n") + 1
    assert f"table:{line}: column z" in refusal(saved(tmp_path, text + "0,1,1,?,1,1"), ranks=3)


def test_comments_and_columns_describe_the_set(tmp_path):
    path = saved(tmp_path, "# time = 2\n# box_size = 3\nx y mass entropy color\n1 1 1 1 red\n")
    report = info(path)
    assert (report["time"], report["dimension"], report["box size"]) == ("2", "2", "3, 3, 3")
    assert "entropy" in report["fields"]
    assert "unknown columns: 'color'" in asphodel("convert", path, tmp_path / "out.csv").stderr


@pytest.mark.parametrize("comment", ["#box_size=2 3", "% BoxSize: [2, 3]", '"# Box size = 2, 3",,'])
def test_a_setting_may_be_typed_in_any_usual_way(tmp_path, comment):
    assert info(saved(tmp_path, f"{comment}\nx,y,m\n1,1,1\n"))["box size"] == "2, 3, 0"


@pytest.mark.parametrize(
    "cells", ['"1,234,567.5";0.5', "1.234.567,5;0,5", "1 234 567,5;0,5", "1'234'567.5;.5"]
)
def test_marks_between_thousands_are_read(tmp_path, cells):
    gas = converted(saved(tmp_path, f"x;m\n{cells}\n"))[0]
    assert (gas["Coordinates"][0, 0], gas["Masses"][0]) == (1234567.5, 0.5)


def test_a_doubtful_comma_is_found_on_any_rank(tmp_path):
    text = "x;m\n" + "0.5;1\n" * 50 + "1,500;1\n" + "0.5;1\n" * 5
    assert "table:52: in '1,500'" in refusal(saved(tmp_path, text), ranks=3)


@pytest.mark.parametrize(("name", "is_read"), [("t", False), ("T", True), ("temperature", True)])
def test_a_small_t_is_no_temperature(tmp_path, name, is_read):
    path = saved(tmp_path, f"x,m,{name}\n1,1,300\n")
    assert ("Temperature" in info(path)["fields"]) == is_read
    warnings = asphodel("convert", path, tmp_path / "out.csv").stderr
    assert (f"unknown columns: '{name}'" in warnings) != is_read


def test_every_unread_column_is_named(tmp_path):
    others = [f"abundance_of_species_{k}" for k in range(40)]
    text = f",x,y,m,u,entropy,az,{','.join(others)}\n" + "1," * 46 + "1\n"
    warnings = asphodel("convert", saved(tmp_path, text), tmp_path / "out.csv").stderr
    assert all(f"'{name}'" in warnings for name in [*others, "entropy", "az"])
    assert "column 1, which has no name" in warnings


@pytest.mark.parametrize(
    "text", ["# type = 4\nx,m\n1,1", "Particle type: stars\nx,m\n1,1", "x,m,type\n1,1,Star"]
)
def test_a_stated_type_is_used(tmp_path, text):
    assert list(converted(saved(tmp_path, text))) == [4]


@pytest.mark.parametrize(
    "line", ["# time = 2, gamma = 7/5", "t = 2; \u03b3 = 1.4", "# Time: 2\n# adiabatic index: 1.4"]
)
def test_a_stated_time_and_gamma_are_kept(tmp_path, line):
    asphodel("convert", saved(tmp_path, f"{line}\nx,m\n1,1\n"), tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text().splitlines()
    stated = dict(line[2:].split(" = ") for line in lines if line.startswith("#"))
    assert (float(stated["time"]), float(stated["gamma"])) == (2, 1.4)


def test_a_stated_gas_law_and_constant_of_gravity_are_kept(tmp_path):
    path = saved(tmp_path, "# eos: tait\n# G = 2\n# g = 9.81\nx,m\n1,1\n")
    asphodel("convert", path, tmp_path / "out.csv")
    assert "# eos = tait\n# G = 2\n" in (tmp_path / "out.csv").read_text()


def test_a_stated_redshift_makes_the_table_cosmological(tmp_path):
    assert "is cosmological" in refusal(saved(tmp_path, "# redshift = 9\nx,m\n1,1\n"))


def test_a_setting_without_numbers_gets_a_warning(tmp_path):
    path = saved(tmp_path, "# author: me\n# periodic = yes\nx,y,m\n1,1,1\n")
    warnings = asphodel("convert", path, tmp_path / "out.csv").stderr
    assert "table:2: this comment sets nothing" in warnings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ROWS, "lacks a line of"),
        (NAMES, "no particles"),
        (CLEAN.replace("0.5,1", "N/A,1"), ":2: column x has 'N/A'"),
        (CLEAN.replace("0.5,1", "#DIV/0!,1"), ":2: column x has '#DIV/0!'"),
        (CLEAN.replace("9,", "#N/A,"), ":3: column id has '#N/A'"),
        (CLEAN.replace(",3.5\n", "\n"), ":3: column u has no value"),
        (CLEAN.replace("2.25", "2,25"), ":3: there are 10 values for 9"),
        (CLEAN.replace("9,", "-9,"), ":3: column id has '-9'"),
        (CLEAN.replace("vz", "wz"), ":1: there is no column vz"),
        (CLEAN.replace(",u", ",m"), "two columns hold mass"),
        (f"{NAMES}\nthe first cloud\n{ROWS}", ":2: expected numbers"),
        ("model_number num_zones\n1 1\nzone mass x y z\n1 1 1 0 0\n", ":3: this is a profile"),
        ("# dimension = 4\nx,y,z,m\n1,1,1,1\n", "its dimension is 4"),
        (CLEAN.replace("mass", "weight"), ":1: there is no column mass"),
        ("# dimension = 3\nx,y,m\n1,1,1\n", ":2: there is no column z"),
        ("x,m," + "a," * 300 + "\n1,1\n", ":1: a table has at most 256 columns"),
        ('id,x,m\n1,0.5,1\n"1,000",0.5,1\n', ":3: in '1,000' the comma may mark"),
        ('x,m\n"1,00,0",1\n', ":2: column x has '1,00,0'"),
        (CLEAN.replace("2.5e-3", "nan"), "particle 9 has Masses = nan"),
        ("x;y;z;m\n1,234;1;1;1\n", ":2: in '1,234' the comma may mark decimals or thousands"),
        ("x;m\n1.234;1\n1,5;1\n", ":3: '1,5' has a decimal comma, and '1.234' on line 2"),
        ("x" * 20000, ":1: a table has lines below 16384 bytes"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        (CLEAN + "1" * 20000, ":4: the line is no text, or has 16384 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_flaw_is_named(tmp_path, text, cause):
    assert cause in refusal(saved(tmp_path, text))
