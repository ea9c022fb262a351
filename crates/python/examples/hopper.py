"""Plots a hopper's flow against its gap, beside Beverloo's law. It needs matplotlib."""

import matplotlib.pyplot as plt
import numpy as np

from jostle import Simulation


def flow_through(gap: float) -> float:
    """Balls a second, once the flow is steady."""
    hopper = Simulation()
    hopper.friction = 0.4
    hopper.spins = True
    for side in (-1, 1):
        hopper.add_obstacle(polyline=[(30 * side, 130), (30 * side, 0), (0.5 * gap * side, 0)])
    hopper.add_fill(box={"min": (-30, 0), "max": (30, 120)}, radius={"min": 0.4, "max": 0.5})
    drain = hopper.add_drain(box={"min": (-90, -12), "max": (90, -6)})

    hopper.step(300)
    before = hopper.drained(drain)
    hopper.step(600)
    return (hopper.drained(drain) - before) / 10


def main() -> None:
    gaps = np.array([6.0, 8, 10, 13, 16, 19])
    flows = np.array([flow_through(gap) for gap in gaps])
    # In two dimensions the flow goes with the power 1.5 of the gap, less a margin.
    slope, start = np.polyfit(gaps, flows ** (2 / 3), 1)
    fine = np.linspace(gaps[0], gaps[-1])
    plt.plot(gaps, flows, "o", label="Jostle")
    plt.plot(fine, (slope * fine + start) ** 1.5, label=f"{slope**1.5:.2f} (gap − {-start / slope:.2f})^1.5")
    plt.xlabel("gap")
    plt.ylabel("balls a second")
    plt.legend()
    plt.savefig("hopper.png")
    print("wrote hopper.png")


if __name__ == "__main__":
    main()
