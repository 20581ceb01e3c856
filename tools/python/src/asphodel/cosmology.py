"""The universe of a cosmological snapshot."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cosmology:
    """Today's densities over the critical one, and h, under the names of the parameters."""

    omega_matter: float
    omega_lambda: float
    omega_baryon: float  # 0 if nobody has stated it
    omega_radiation: float
    hubble: float


# In the group Cosmology, in the order of the members.
COSMOLOGY_ATTRIBUTES = ("Omega_m", "Omega_lambda", "Omega_b", "Omega_r", "h")
