"""The modern scheme at the start of a run, as a loop over all pairs in double precision."""

import numpy as np

from all_pairs import GAMMA, separations


def spline_fall(distance, support, dimension):
    """-dW/dr of the cubic spline."""
    q = np.minimum(distance / support, 1)
    shape = np.where(q < 0.5, 6 * q - 9 * q**2, 3 * (1 - q) ** 2)
    return shape * [8 / 3, 80 / (7 * np.pi), 16 / np.pi][dimension - 1] / support ** (dimension + 1)


def mean(values):
    return (values[:, None] + values[None]) / 2


def to_eight_bits(values):
    mantissa, exponent = np.frexp(values)
    return np.ldexp(np.round(256 * mantissa) / 256, exponent)


def rates(gas, box, dimension, alpha, beta, damping, conduction):
    """Accelerations and heating rates, each with the summed sizes of its terms, and the switch."""
    mass, density, energy = gas["Masses"], gas["Density"], gas["InternalEnergy"]
    support, sound = gas["SmoothingLength"], np.sqrt(GAMMA * (GAMMA - 1) * energy)
    apart = separations(gas["Coordinates"], box)[..., :dimension]
    distance = np.linalg.norm(apart, axis=2)
    direction = apart / np.where(distance > 0, distance, 1)[..., None]
    relative = (gas["Velocities"][:, None] - gas["Velocities"][None])[..., :dimension]
    recession = (relative * direction).sum(2)
    fall = spline_fall(distance, support[:, None], dimension)

    work, volume = (GAMMA - 1) * energy, 1 / density
    crossed = np.outer(work, volume)
    term = np.median(np.broadcast_arrays((work * volume)[:, None], crossed, crossed.T), axis=0)
    lever = (fall * mass * term / work[:, None])[..., None] * direction
    moments = np.einsum("ija,ijb->iab", lever, apart)
    inverse = np.linalg.inv(moments)
    slopes = np.einsum("ija,ijb,ibc->iac", relative, lever, inverse)
    weight = np.linalg.norm(lever, axis=2) / np.where(distance > 0, distance, 1)
    missed = ((relative - np.einsum("iab,ijb->ija", slopes, apart)) ** 2).sum(2)
    tolerated = sound**2 + 0.01 * (relative**2).sum(2)
    doubt = np.minimum((weight * missed).sum(1) / (weight * tolerated).sum(1), 1)
    central = np.minimum(0.5 * support**2 * (lever.sum(1) ** 2).sum(1), 1)[:, None, None]
    number = 1 / np.maximum(np.trace(moments, axis1=1, axis2=2) / dimension, 0.25)[:, None, None]
    correction = (1 - central) * inverse + central * number * np.eye(dimension)

    curl = np.sqrt(((slopes - slopes.swapaxes(1, 2)) ** 2).sum((1, 2)) / 2)
    divergence = np.trace(slopes, axis1=1, axis2=2)
    trust = 1 - doubt * divergence**2 / (divergence**2 + curl**2 / 4)
    closing = np.maximum(-dimension * ((fall * recession) @ mass) / ((fall * distance) @ mass), 0)
    switch = closing / (closing + curl + 0.01 * sound / support)

    strain = to_eight_bits(trust[:, None, None] * (slopes + slopes.swapaxes(1, 2)) / 2)
    ours = np.einsum("ija,iab,ijb->ij", direction, strain, apart)
    agree = ours * ours.T > 0
    smooth = agree * 2 * ours * ours.T / np.where(agree, ours + ours.T, 1)
    jump = recession - smooth
    jump = np.sign(jump) * np.maximum(abs(jump) - abs(smooth) / 128, 0)
    approach = np.maximum(-recession, 0)
    impact = np.clip(-jump, 0, approach)
    coupling = mass * (fall + fall.T) / (2 * mean(density))
    stress = (alpha * mean(switch) * mean(sound) + beta * impact) * impact
    viscous = coupling * (stress - damping * mean(sound) * jump)
    share = np.minimum(0.2 + 2 * abs(jump) / mean(sound), 1)
    speed = conduction * share * np.minimum(abs(jump), mean(sound) + approach)

    pressure = (term * fall)[..., None] * np.einsum("iab,ijb->ija", correction, direction)
    push = mass[:, None] * (pressure - pressure.swapaxes(0, 1)) + viscous[..., None] * direction
    power = [
        -mass * (pressure * relative).sum(2),
        -viscous * recession / 2,
        -speed * coupling * (energy[:, None] - energy[None]),
    ]
    return (
        (push.sum(1), np.linalg.norm(push, axis=2).sum(1)),
        (np.sum(power, axis=(0, 2)), np.abs(power).sum((0, 2))),
        switch,
    )
