# The magnetized shock tube 2a of Ryu & Jones, to t = 0.2: all seven waves.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: ryu_jones
  resolution: 256  # 54,016 particles in 3D
kernel:
  dim: 3  # or 1 or 2
