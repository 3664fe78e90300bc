"""A short lecture with a slide of every kind."""

from dataclasses import replace

from hvgui.lecture import BuildStep, Slide, SlideText
from hvgui.panels import find_panel
from hvgui.scene import Scene

RIDGE = Scene.opening(find_panel("phase-space"))
QUESTION = replace(RIDGE, hidden=frozenset({"headline", "curves/marginal"}))
NOISY = RIDGE.with_values(sigma=0.3)
MIXTURE = Scene.opening(find_panel("em"))
FACES = Scene.opening(find_panel("gbr"))

DERIVATION = Slide(
    text=SlideText("The marginal", "Sum $h$ out:\n$$p(x) = \\int p(x, h)\\,dh$$\n- and choose"),
    steps=(BuildStep(lines=1), BuildStep(lines=1)),
    notes="Ask them **first**.",
    section="Theory",
)
PREDICTION = Slide(
    (QUESTION,),
    SlideText("Predict", "Sketch the marginal."),
    steps=(BuildStep.between((QUESTION,), (RIDGE,)), BuildStep.between((RIDGE,), (NOISY,))),
    notes="Press D.",
    section="Theory",
)
PAIR = Slide((RIDGE, NOISY), SlideText("Two noises"), section="Practice")
E_STEP = BuildStep.between((MIXTURE,), (MIXTURE.with_values(step=1),))
ITERATION = Slide((MIXTURE,), SlideText("EM"), steps=(E_STEP,), section="Practice")
RELIEF = Slide((FACES,), SlideText("Two faces"), section="Practice")
LECTURE = (DERIVATION, PREDICTION, PAIR, ITERATION, RELIEF)
