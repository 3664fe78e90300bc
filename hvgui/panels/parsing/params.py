"""The parsing panel's parameters."""

from dataclasses import dataclass

from hvgui.data import Folder, LearntWeights, Photograph
from hvgui.model import declare
from hvgui.panels._shared.examples import declare_example
from hvgui.panels._shared.occluder import declare_place, declare_size

ALL_PLACES = 3000
MOST_VARIANTS = 6
MOST_CLUTTER = 80
POSE = (-95.0, -160.0, 40.0, 15.0, -28.0, -10.0, 14.0, 8.0)
LIMB_NAMES = {"arm_a": "arm a", "arm_b": "arm b", "leg_a": "leg a", "leg_b": "leg b"}
JOINT_NAMES = (
    "ankle a", "knee a", "hip a", "hip b", "knee b", "ankle b", "wrist a", "elbow a",
    "shoulder a", "shoulder b", "elbow b", "wrist b", "neck", "head",
)  # fmt: skip


def is_generated(params: "Params") -> bool:
    """Return whether the picture is of our generated figure."""
    return params.data is None and params.scene == "figure"


def _shows_learning(params: "Params") -> bool:
    return params.view == "learning"


def _declare_switch(limb: str) -> int:
    help = "The variant that it must take; 0 leaves it free. Or click one in the graph."
    return declare.integer(0, (0, MOST_VARIANTS), label=f"Force {limb}", help=help)


def _declare_pin(default: float, direction: str) -> float:
    help = "As a share of the picture. Or drag it."
    return declare.number(
        default, (0, 1), label=f"Pin, {direction}", help=help, when=lambda p: p.pin != "none"
    )


@dataclass(frozen=True)
class Params:
    view: str = declare.choice(
        {
            "parse": "The parse and its graph",
            "graph": "The parse and its rivals",
            "topologies": "All the topologies",
            "leaf": "One joint",
            "learning": "The learning",
        },
        "Show",
        "Which pictures to show.",
        default="graph",
        main=True,
    )
    data: Photograph | Folder | None = declare.photograph_or_folder(
        "Your own picture of a person; or a folder with joints, whose test split is then scored.",
        main=True,
        resets=("example",),
    )
    learnt: LearntWeights | None = declare.learnt()
    example: int = declare_example("picture", 154)
    scene: str = declare.choice(
        {"figure": "A drawn figure", "jumping-jack": "A jumping jack (photograph)"},
        "Scene",
        "Each has its own shipped weights.",
        when=lambda p: p.data is None,
        main=True,
        resets=("learnt",),
    )
    joint: str = declare.choice(
        {name.replace(" ", "_"): name.capitalize() for name in JOINT_NAMES},
        "Joint",
        help="Or click one on the little figure.",
        default="wrist_b",
        when=lambda p: p.view == "leaf",
        main=True,
    )
    stiffness: float = declare.number(
        1,
        (0.02, 50),
        label="Stiffness",
        help="Multiplies every spring. 1 is as learnt.",
        scale="log",
        main=True,
    )
    keep: int = declare.integer(
        ALL_PLACES,
        (1, ALL_PLACES),
        label="Places kept $K$",
        help="Each node passes up only this many. At the top of its range, all.",
        scale="log",
        main=True,
    )
    pin: str = declare.choice(
        {"none": "Neither", "a": "Wrist a", "b": "Wrist b"},
        "Pin a wrist",
        "It must then be where you drag it.",
        main=True,
    )
    pin_x: float = _declare_pin(0.76, "across")
    pin_y: float = _declare_pin(0.14, "down")
    occluder: float = declare_size(main=True)
    occluder_x: float = declare_place(0.37, "across")
    occluder_y: float = declare_place(0.7, "down")
    arm_a: int = _declare_switch("arm a")
    arm_b: int = _declare_switch("arm b")
    leg_a: int = _declare_switch("leg a")
    leg_b: int = _declare_switch("leg b")
    zoom: float = declare.number(
        1,
        (0.3, 3),
        label="Scale",
        help="Enlarges the picture. At 1, a photograph's own scale is found by search.",
        scale="log",
        main=lambda p: isinstance(p.data, Photograph),
    )
    pose: tuple[float, ...] | None = declare.numbers(
        "Pose",
        "Degrees from straight down, for the upper and lower arms and legs. Or drag the joints.",
        default=POSE,
        when=is_generated,
    )
    clutter: int = declare.integer(
        30,
        (0, MOST_CLUTTER),
        label="Clutter",
        help="Sticks that could pass for limbs; for training too.",
        when=is_generated,
    )
    seed: int = declare.seed(4, when=is_generated)
    arms: int = declare.integer(
        5,
        (1, MOST_VARIANTS),
        label="Variants of an arm",
        help="For the next training.",
        when=_shows_learning,
    )
    legs: int = declare.integer(
        2,
        (1, MOST_VARIANTS),
        label="Variants of a leg",
        help="For the next training.",
        when=_shows_learning,
    )
    lam: float = declare.number(
        0.05,
        (0.005, 5),
        label=r"Regulariser $\lambda$",
        help="For the next training.",
        scale="log",
        when=_shows_learning,
    )
    train: bool = declare.train()
