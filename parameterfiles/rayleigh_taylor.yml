# Heavy gas on light gas, while the instability is linear, to t = 1.5. By t = 4 it has made plumes.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: rayleigh_taylor
  resolution: 128  # 8,100 particles in 2D
kernel:
  dim: 2  # or 3
