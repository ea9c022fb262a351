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
    Body,
    Contact,
    Crossing,
    Energy,
    EventArrays,
    Impact,
    Joint,
    JointEnd,
    JointTear,
    Link,
    Obstacle,
    Overlap,
    Picture,
    Pose,
    RayHit,
    Target,
    Tear,
    Touch,
)
from ._simulation import Simulation, scene_names, scene_text

__all__ = [
    "Assembly",
    "Ball",
    "Body",
    "Contact",
    "Crossing",
    "Energy",
    "EventArrays",
    "Impact",
    "Joint",
    "JointEnd",
    "JointTear",
    "Link",
    "Obstacle",
    "Overlap",
    "Picture",
    "Pose",
    "RayHit",
    "Simulation",
    "Target",
    "Tear",
    "Touch",
    "scene_names",
    "scene_text",
]
