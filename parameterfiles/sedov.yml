# A point explosion in cold gas, to t = 0.05 in 3D.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: sedov
  resolution: 64  # 265,302 particles in 3D
kernel:
  dim: 3  # or 1 or 2
