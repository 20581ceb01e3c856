# A vortex that should turn unchanged, to t = 1: a measure of noise and viscosity in shear.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: gresho
  resolution: 128  # 16,562 particles in 2D
kernel:
  dim: 2  # or 3, in a slab
