"""Makes plain `yt.load` take a snapshot's units, bounds and kernel from the file.

yt imports this module through the entry point `yt.frontends`. Nothing in the file could do the
same: yt's reader for GADGET ignores stated units, its reader for AREPO makes up smoothing lengths
and the unit of energy, and its reader for SWIFT drops particles at negative coordinates.
"""

from fractions import Fraction
from typing import Any

import h5py
import unyt
from yt.fields.magnetic_field import setup_magnetic_field_aliases
from yt.frontends.arepo.api import ArepoHDF5Dataset
from yt.frontends.gadget.api import GadgetFieldInfo, GadgetHDF5Dataset
from yt.frontends.gizmo.api import GizmoDataset

from asphodel.handover import YT_KERNELS, YT_NAMES, yt_domain
from asphodel.magnetism import FLUX_DENSITIES, MAGNETIC_FIELD
from asphodel.snapshot import Snapshot, scalar


def yt_unit(snapshot: Snapshot, name: str, particle_type: int) -> str:
    """yt's code_length is comoving, also in a field that is not."""
    if name in (MAGNETIC_FIELD, FLUX_DENSITIES):
        return "code_magnetic"
    unit = snapshot.unit(name, particle_type)
    if not snapshot.cosmology:
        return str(unit)
    lengths = unit.dimensions.as_powers_dict().get(unyt.dimensions.length, 0)
    power = Fraction(snapshot.scale_exponent(name, particle_type)) - int(lengths)
    return f"({unit})*a**({power})" if power else str(unit)


class AsphodelFieldInfo(GadgetFieldInfo):  # type: ignore[misc]
    """Adds the units of the datasets that yt does not know."""

    def __init__(self, ds: Any, field_list: Any, slice_info: Any = None) -> None:
        known = dict(self.known_particle_fields)
        for kind in ds.snapshot.counts:
            for name in ds.snapshot.fields(kind):
                aliases = [YT_NAMES[name]] if name in YT_NAMES else []
                known.setdefault(name, (yt_unit(ds.snapshot, name, kind), aliases, None))
        self.known_particle_fields: Any = tuple(known.items())
        super().__init__(ds, field_list, slice_info)

    def setup_gas_particle_fields(self, ptype: str) -> None:
        super().setup_gas_particle_fields(ptype)
        setup_magnetic_field_aliases(self, ptype, MAGNETIC_FIELD)
        if (ptype, MAGNETIC_FIELD) in self and (ptype, "pressure") in self:
            # For yt's plasma_beta.
            self.alias(("gas", "pressure"), (ptype, "pressure"))


class AsphodelDataset(GizmoDataset, ArepoHDF5Dataset):  # type: ignore[misc]
    """Behaves as yt's dataset for GADGET.

    The readers for GIZMO and AREPO claim any file with a `Metallicity` or a `GFM_Metals`, and yt
    settles such a dispute only in favor of a subclass.
    """

    _field_info_class = AsphodelFieldInfo

    def __init__(self, filename: str, **options: Any) -> None:
        self.snapshot = snapshot = Snapshot(filename)
        units = snapshot.units
        speed = units.length / units.time
        if options.get("unit_base") is None:
            options["unit_base"] = {
                "length": (units.length, "cmcm" if snapshot.cosmology else "cm"),
                "mass": (units.mass, "g"),
                "velocity": (speed, "cm/s"),
                "specific_energy": (speed**2, "erg/g"),
                "magnetic": (units.gauss, "gauss"),
            }
        options.setdefault("kernel_name", YT_KERNELS.get(snapshot.kernel))
        GadgetHDF5Dataset.__init__(self, filename, **options)

    def _parse_parameter_file(self) -> None:
        GadgetHDF5Dataset._parse_parameter_file(self)
        if not getattr(self, "_domain_override", False):  # by the user's bounding_box
            self.domain_left_edge, self.domain_right_edge = yt_domain(self.snapshot).T.copy()
            self._periodicity = tuple(self.snapshot.periodic.tolist())
        if cosmology := self.snapshot.cosmology:
            self.cosmological_simulation = 1
            self.current_redshift = self.snapshot.redshift
            self.current_time = float(self.snapshot.age)
            self.omega_matter = cosmology.omega_matter
            self.omega_lambda = cosmology.omega_lambda
            self.omega_radiation = cosmology.omega_radiation
            self.hubble_constant = cosmology.hubble

    def _set_code_unit_attributes(self) -> None:
        GadgetHDF5Dataset._set_code_unit_attributes(self)
        if self.snapshot.cosmology:
            self.time_unit = self.quan(self.snapshot.units.time, "s")

    @classmethod
    def _is_valid(cls, filename: str, *args: Any, **kwargs: Any) -> bool:
        """Comoving values are not taken without the universe that they belong to."""
        try:
            with h5py.File(filename) as file:
                is_ours = scalar(file["Header"].attrs["Code"]) == "Asphodel"
                is_comoving = file["Asphodel"].attrs.get("Cosmological", 0)
                has_universe = scalar(file["Cosmology"].attrs["Cosmological run"])
                return bool(is_ours and (has_universe or not is_comoving))
        except (OSError, KeyError, ValueError):
            return False
