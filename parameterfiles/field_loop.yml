# A weak loop of field crosses the box five times: a measure of numerical resistivity.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: field_loop
  resolution: 64  # 8,100 particles in 2D
kernel:
  dim: 2  # or 3, in a slab
