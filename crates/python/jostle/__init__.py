"""Very many 2D balls, ropes, cloth and liquids by Verlet integration.

>>> from jostle import Simulation
>>> simulation = Simulation.load("bowl")
>>> simulation.step(60)
>>> simulation.positions().shape[1]
2
"""

from ._records import (
    Assembly,
    Ball,
    Contact,
    Crossing,
    Energy,
    Impact,
    Link,
    Obstacle,
    Overlap,
    Picture,
    Pose,
    RayHit,
    Target,
    Tear,
)
from ._simulation import Simulation, scene_names, scene_text

__all__ = [
    "Assembly",
    "Ball",
    "Contact",
    "Crossing",
    "Energy",
    "Impact",
    "Link",
    "Obstacle",
    "Overlap",
    "Picture",
    "Pose",
    "RayHit",
    "Simulation",
    "Target",
    "Tear",
    "scene_names",
    "scene_text",
]
