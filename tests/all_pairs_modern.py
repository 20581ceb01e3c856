"""The modern scheme at the start of a run, as a loop over all pairs in double precision."""

import numpy as np

from all_pairs import GAMMA, separations


def wendland_fall(distance, support, dimension):
    """-dW/dr of Wendland's C2 function."""
    q = np.minimum(distance / support, 1)
    shape = 12 * q * (1 - q) ** 2 if dimension == 1 else 20 * q * (1 - q) ** 3
    return shape * [5 / 4, 7 / np.pi, 21 / (2 * np.pi)][dimension - 1] / support ** (dimension + 1)


def mean(values):
    return (values[:, None] + values[None]) / 2


def rates(gas, box, dimension, alpha, beta, damping, conduction):
    """Accelerations and heating rates, each with the summed sizes of its terms, and the switch."""
    mass, density, energy = gas["Masses"], gas["Density"], gas["InternalEnergy"]
    support, sound = gas["SmoothingLength"], np.sqrt(GAMMA * (GAMMA - 1) * energy)
    apart = separations(gas["Coordinates"], box)[..., :dimension]
    distance = np.linalg.norm(apart, axis=2)
    direction = apart / np.where(distance > 0, distance, 1)[..., None]
    relative = (gas["Velocities"][:, None] - gas["Velocities"][None])[..., :dimension]
    recession = (relative * direction).sum(2)
    fall = wendland_fall(distance, support[:, None], dimension)

    moments = np.einsum("ij,ija,ijb->iab", fall * mass / density, apart, direction)
    gradient = fall[..., None] * np.einsum("iab,ijb->ija", np.linalg.inv(moments), direction)
    slopes = np.einsum("j,ija,ijb->iab", mass / density, relative, gradient)
    curl_squared = ((slopes - slopes.swapaxes(1, 2)) ** 2).sum((1, 2)) / 2
    expansion = dimension * ((fall * recession) @ mass) / ((fall * distance) @ mass)
    closing_squared = np.minimum(expansion, 0) ** 2
    drive = support**2 * closing_squared**2 / (expansion**2 + curl_squared)
    switch = drive / (drive + sound**2)

    ours = np.einsum("ija,iab,ijb->ij", direction, slopes, apart)
    agree = ours * ours.T > 0
    smooth = agree * 2 * ours * ours.T / np.where(agree, ours + ours.T, 1)
    jump = recession - smooth * np.maximum(1 - 2 * mean(switch), 0)
    approach = np.maximum(-recession, 0)
    impact = np.clip(-jump, 0, approach)
    coupling = mass * (fall + fall.T) / (2 * mean(density))
    stress = (alpha * mean(switch) * mean(sound) + beta * impact) * impact
    viscous = coupling * (stress - damping * mean(sound) * jump)
    speed = conduction * (0.2 + 0.8 * mean(switch)) * np.minimum(abs(jump), mean(sound) + approach)

    pressure = np.outer((GAMMA - 1) * energy, 1 / density)[..., None] * gradient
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
