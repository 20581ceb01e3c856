# A traveling sound wave, for one period: a measure of convergence and damping.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: sound_wave
  resolution: 64  # 6,528 particles in 3D
kernel:
  dim: 3  # or 1 or 2
