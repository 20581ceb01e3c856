# A planet of Jupiter's mass opens a gap and migrates, for 100 orbits.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: disk
  resolution: 46  # 97,336 particles
  inner_radius: 0.4
  outer_radius: 2.5
  density_slope: 0.5
  disk_mass: 0.004
  companions: {mass: 1e-3, semimajor_axis: 1}
eos: {aspect_ratio: 0.05, reference_radius: 1, q: 0.5}
hydro: {disk_alpha: 0.004}
time: {end: 628.3}
output: {snapshot_interval: 62.83}
