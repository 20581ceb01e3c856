"""The rows of the validation page. Each is a built-in problem, run once with each scheme."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import liquid_pictures
from mhd_pictures import transverse_field, vortex_cut, wave_phase
from pictures import Picture, longest_waves, mass_profile, mode_growth, particle_map, profile

GAS = ("modern", "classic")


@dataclass(frozen=True)
class Case:
    """`figures` are lines of the problem's report. `settings` go to --set, and onto the page."""

    problem: str
    dimension: int
    resolution: int
    picture: Picture
    figures: tuple[str, ...]
    remark: str = ""
    schemes: tuple[str, ...] = GAS
    settings: Mapping[str, str] = field(default_factory=dict)
    conserves_energy: bool = True

    @property
    def name(self) -> str:
        return f"{self.problem}_{self.dimension}d"


def liquid(
    problem: str, dimension: int, resolution: int, figures: tuple[str, ...], remark: str = ""
) -> Case:
    picture = getattr(liquid_pictures, problem)
    return Case(
        problem,
        dimension,
        resolution,
        picture,
        figures,
        remark,
        ("liquid",),
        conserves_energy=False,
    )


PERIODS = ("period", "exact period")
FRONTS = ("front", "measured front", "share within 2% of the rest density")
L1 = ("L1 density", "L1 velocity")
VELOCITY = ("L1 velocity",)
PLATEAU = ("shocked density", "exact shocked density", *L1)
COLLISION = (*PLATEAU, "fraction through")
RATES = ("growth rate", "exact growth rate")
FIELDS = (*L1, "L1 field")
ENERGIES = ("magnetic energy", "magnetic energy on the grid", "kinetic energy")
# The rest of the periodic box holds a mirror image.
ONE_TUBE = (0.5, 1.5)
CASES = (
    Case("sod", 1, 800, profile("pressure", within=ONE_TUBE), L1),
    Case("sod", 2, 256, profile("velocity", within=ONE_TUBE), L1),
    Case("sod", 3, 64, profile("density", within=ONE_TUBE), L1),
    Case("sedov", 1, 1000, profile("density"), L1),
    Case("sedov", 2, 200, profile("density"), L1),
    Case("sedov", 3, 48, profile("density"), L1),
    Case("noh", 1, 400, profile("density"), PLATEAU),
    Case("noh", 2, 64, profile("density"), PLATEAU, "Every scheme overheats the center."),
    Case("noh", 3, 16, profile("density"), PLATEAU),
    Case(
        "streams",
        1,
        200,
        profile("density", within=(0.97, 1.03)),
        COLLISION,
        settings={"eos.type": "isothermal", "eos.sound_speed": "0.1"},
        conserves_energy=False,
    ),
    Case("streams", 2, 128, profile("density", within=ONE_TUBE), COLLISION),
    Case(
        "streams",
        3,
        40,
        profile("velocity", within=(0.85, 1.15)),
        COLLISION,
        settings={"eos.type": "isothermal"},
        conserves_energy=False,
    ),
    Case("sound_wave", 3, 64, profile("velocity"), VELOCITY, "The velocity's amplitude is 0.01."),
    Case("gresho", 2, 128, profile("velocity"), VELOCITY),
    Case(
        "kelvin_helmholtz",
        2,
        192,
        particle_map("Density"),
        ("mode amplitude",),
        "A spectral solution has an amplitude of 0.1479.",
    ),
    Case(
        "rayleigh_taylor",
        2,
        96,
        mode_growth,
        RATES,
        "The line is linear theory.",
        settings={"output.snapshot_interval": "0.125"},
    ),
    Case("square", 2, 96, particle_map("Density"), ("fraction outside",)),
    Case(
        "evrard",
        3,
        24,
        profile("density", logarithmic=True, within=(0.02, 0.7)),
        ("L1 log density", *VELOCITY),
    ),
    Case(
        "polytrope",
        3,
        16,
        profile("density"),
        ("L1 density", "half-mass radius", "exact half-mass radius"),
    ),
    Case("jeans", 3, 16, profile("velocity"), ("angular frequency", "exact angular frequency")),
    Case(
        "plummer",
        3,
        16,
        mass_profile(1),
        ("half-mass radius", "exact half-mass radius"),
        "It has no gas, so the scheme plays no part.",
        schemes=("modern",),
    ),
    Case("alfven_wave", 2, 32, wave_phase, ("L1 field",), "The wave's amplitude is 0.1."),
    Case("alfven_wave", 3, 16, wave_phase, ("L1 field",)),
    Case("ryu_jones", 1, 800, profile("density", within=(0.7, 1.5)), FIELDS),
    Case("ryu_jones", 3, 128, transverse_field(within=(0.7, 1.5)), FIELDS),
    Case("brio_wu", 1, 3200, profile("density", within=ONE_TUBE), FIELDS),
    Case("brio_wu", 2, 400, transverse_field(within=ONE_TUBE), FIELDS),
    Case(
        "orszag_tang",
        2,
        128,
        vortex_cut,
        (*ENERGIES, "L1 density", "L1 field"),
        "The picture is a cut along y = 0.3125, and its line is from a grid of 128² cells.",
    ),
    Case(
        "field_loop",
        2,
        64,
        particle_map("MagneticField", "field strength"),
        ("share of magnetic energy kept", "L1 field"),
    ),
    Case(
        "zeldovich",
        3,
        32,
        profile("velocity"),
        ("velocity error", "central temperature", "exact central temperature"),
        "The velocity error is the largest of any particle, over the peak velocity.",
        conserves_energy=False,
    ),
    Case(
        "lcdm",
        3,
        32,
        longest_waves,
        ("growth of the displacement", "growth of the density", "linear growth"),
        "The line is linear theory. Even the longest waves are no longer quite linear today.",
        schemes=("modern",),
        settings={"output.snapshot_redshifts": "[19, 9, 4, 2, 1, 0.5]"},
        conserves_energy=False,
    ),
    liquid(
        "column",
        1,
        158,
        ("mean density", "top particle", "center of mass"),
        "An independent integration over all pairs gives 1973.5, 0.23397 and 0.11050.",
    ),
    liquid("tank", 2, 40, ("mean pressure error", "largest pressure error", "mean speed")),
    liquid("poiseuille", 2, 40, ("mean velocity error", "largest velocity error")),
    liquid("drop", 2, 40, PERIODS, "The line has Rayleigh's period and no damping."),
    liquid("drop", 3, 20, PERIODS),
    liquid("cube", 3, 16, (), "A slice through the middle, and the sphere of the cube's volume."),
    liquid("dam_break", 2, 40, FRONTS, "The crosses are the measurements of Martin & Moyce."),
    liquid("dam_break", 3, 16, FRONTS),
)
