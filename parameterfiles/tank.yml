# Water at rest in an open tank, for 2 seconds: its pressure should stay hydrostatic.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: tank
  resolution: 40  # 1,600 particles in 2D
kernel:
  dim: 2  # or 1, or 3
output:
  fields: all  # with the pressure
