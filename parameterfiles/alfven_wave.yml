# A circularly polarized Alfven wave crosses the box at an angle, and is back at t = 1.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: alfven_wave
  resolution: 32  # 219,488 particles in 3D
kernel:
  dim: 3  # or 1 or 2
