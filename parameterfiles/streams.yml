# Two streams collide at Mach 4, and two shocks leave the gas between them at rest.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: streams
  resolution: 64  # 52,224 particles in 3D
kernel:
  dim: 3  # or 1 or 2
eos:
  type: ideal  # or isothermal; then the Mach number is 1 / eos.sound_speed
