# A star with a tabulated density profile, relaxed and in hydrostatic equilibrium.
# Run it, or keep it for later: asphodel ic sphere.yml star.hdf5. See docs/initial-conditions.md.
initial_conditions:
  problem: sphere
  profile: sphere_profile.csv
  resolution: 32  # 34,344 particles
eos:
  gamma: 2  # as in the profile; with less, the star would convect
gravity:
  self: true
  constant: 1
  softening: 0.01
time:
  end: 5
