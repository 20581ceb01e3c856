# A glass of 32^3 particles in the periodic unit cube: asphodel ic glass.yml glass.hdf5
# See docs/initial-conditions.md.
initial_conditions:
  problem: glass
  resolution: 32
