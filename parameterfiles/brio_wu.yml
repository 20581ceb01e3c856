# The magnetized shock tube of Brio & Wu, to t = 0.1, with its compound wave.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: brio_wu
  resolution: 256  # 117,504 particles in 3D
kernel:
  dim: 3  # or 1 or 2
