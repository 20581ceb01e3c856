# A planet of Jupiter's mass opens a gap and migrates, for 50 orbits.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: disk
  resolution: 200  # 40,000 particles in 2D
  inner_radius: 0.25
  outer_radius: 2.5
  disk_mass: 0.004
  companions: {mass: 1e-3, semimajor_axis: 1}
kernel: {dim: 2}
eos: {aspect_ratio: 0.05, reference_radius: 1, q: 0.5}
hydro: {disk_alpha: 0.004}
time: {end: 314.16}
output: {snapshot_interval: 62.832}
