# Two sinks on an orbit of eccentricity 0.9, for 100 orbits.
# The problem brings its own box, end time and other defaults: see docs/problems.md.
initial_conditions:
  problem: orbits
  companions: {mass: 1, semimajor_axis: 1, eccentricity: 0.9}
