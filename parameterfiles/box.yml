# Uniform gas on a shaken lattice, for 32 steps: a measure of throughput.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: box
  resolution: 64  # 262,144 particles
