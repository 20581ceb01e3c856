# A turning, magnetized core forms a star and an outflow. The units are au, Msun, yr and gauss.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: magnetized_core
  resolution: 46  # 141,184 particles
  mass_to_flux: 5
output:
  snapshot_interval: 1000
