"""The labeling figure's headlines, equations and notes."""

import numpy as np

from hvgui.base.arrays import Ints
from hvgui.base.numerals import counted, fixed, percent
from hvgui.figure import Role, abbreviated, answer_number, number, tint
from hvgui.panels._shared.examples import absence
from hvgui.panels._shared.learning_curve import progress_of, tests_of
from hvgui.panels._shared.scores import Term, sum_of_terms
from hvgui.panels.labeling.maps import BOUNDARIES, CHANGED, LOCAL, NODES, QUADTREE
from hvgui.panels.labeling.params import Params, is_generated
from hvgui.panels.labeling.regions import count_regions
from hvgui.panels.labeling.solve import THOROUGH, Result
from hvgui.panels.labeling.train import STEP, WATCHED

_MOST_NAMED = 3  # classes in a headline


def _shares_of_classes(labels: Ints) -> dict[int, float]:
    """Return each class of a label map with its share of the map, largest first."""
    shares = np.bincount(labels.ravel()) / labels.size
    order = np.argsort(-shares, kind="stable").tolist()
    return {label: float(shares[label]) for label in order if shares[label]}


def _classes_seen(labels: Ints, class_names: tuple[str, ...]) -> str:
    """Name a label map's classes, or count them if they are many."""
    names = [abbreviated(class_names[label], 16) for label in _shares_of_classes(labels)]
    if len(names) > _MOST_NAMED:
        return f"{len(names)} classes"
    if len(names) == 1:
        return f"only {names[0]}"
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _regions_headline(result: Result) -> str:
    """Say what each model sees in a picture that cannot be scored."""
    local_count = count_regions(result.local)
    tree_count = count_regions(result.labels)
    local_regions = counted(local_count, "region")
    tree_regions = "as many" if tree_count == local_count else counted(tree_count, "region")
    local_seen = _classes_seen(result.local, result.learnt.words)
    tree_seen = _classes_seen(result.labels, result.learnt.words)
    local = tint(LOCAL, f"A local classifier sees {local_seen} in {local_regions}")
    sees = "also sees" if tree_seen == local_seen else "sees"
    tree = tint(QUADTREE, f"the quadtree {sees} {tree_seen} in {tree_regions}")
    return f"{local}; {tree}."


def _classes_headline(result: Result) -> str:
    """Name the largest classes in a picture that cannot be scored."""
    class_names = result.learnt.words
    largest = list(_shares_of_classes(result.labels).items())[:_MOST_NAMED]
    seen = ", ".join(
        f"{percent(share, 0)} {abbreviated(class_names[label], 16)}"
        for label, share in largest
        if share >= 0.01
    )
    known = f"it knows only its {len(class_names)} classes"
    return f"The quadtree sees {tint(QUADTREE, seen)}: {known}."


def _accuracy_headline(result: Result, local_accuracy: float, tree_accuracy: float) -> str:
    """Compare the two models on a test split, or else on the picture on show."""
    local_share = percent(local_accuracy, 0)
    tree_share = percent(tree_accuracy, 0)
    is_tie = local_share == tree_share
    if result.split_size:
        tree = tint(QUADTREE, f"the quadtree gets {tree_share} of pixels right")
        local = "so does the local classifier" if is_tie else f"the local classifier, {local_share}"
        return f"Over {counted(result.split_size, 'test picture')} {tree}; {tint(LOCAL, local)}."
    local_count = count_regions(result.local)
    tree_count = count_regions(result.labels)
    tree_regions = "as many" if tree_count == local_count else counted(tree_count, "region")
    tree_right = "as accurately" if is_tie else f"{tree_share} right"
    local = f"The local classifier makes {counted(local_count, 'region')}, {local_share} right"
    tree = f"the quadtree makes {tree_regions}, {tree_right}"
    return f"{tint(LOCAL, local)}; {tint(QUADTREE, tree)}."


def _pruning_headline(params: Params, result: Result, thorough_score: float) -> str:
    states = len(result.labeller.tree.states.maps)
    keeping = f"Pruning to {counted(params.keep, 'state')} of {states:,} at each node scores"
    lost = round(thorough_score - result.score, 2)
    if not lost:
        return f"{keeping} as well as keeping {THOROUGH}."
    # Neither search is exact, so the harder pruning can be the luckier.
    amount = tint(CHANGED, f"{fixed(abs(lost))} {'less' if lost > 0 else 'more'}")
    return f"{keeping} {amount} than keeping {THOROUGH}."


def _pin_headline(params: Params, result: Result) -> str:
    changed_by_level = [
        int((pinned != free).sum())
        for pinned, free in zip(result.found.parse, result.free.parse, strict=True)
    ]
    pinning = f"Pinning one node to “{abbreviated(result.learnt.words[params.pin - 1], 16)}”"
    if not any(changed_by_level):
        return f"{pinning} changes nothing: that was its state already."
    changes = tint(CHANGED, f"changes {counted(sum(changed_by_level), 'node')}")
    return f"{pinning} {changes}, {changed_by_level[-1]} of them among the leaves."


def _levels_headline(params: Params, result: Result) -> str:
    if result.is_pinned:
        return _pin_headline(params, result)
    if result.thorough:
        return _pruning_headline(params, result, result.thorough.score)
    return "Each node is a few labelled regions: the root gives the gist, the leaves the detail."


def _learning_headline(result: Result) -> str:
    _, planned = progress_of(result.learnt)
    tested, latest, average = tests_of(result.learnt)[-1]
    stage = f"After {counted(int(tested), 'update')}"
    if tested < planned:
        stage += f" of {planned:,}"
    average_clause = f"the averaged weights get {percent(average, 0)} of test cells right"
    if percent(latest, 0) == percent(average, 0):
        latest_clause = "so do the latest alone"
    else:
        latest_clause = f"the latest alone {percent(latest, 0)}"
    return (
        f"{stage}, {tint(Role.EXACT, average_clause)}, and {tint(Role.APPROXIMATE, latest_clause)}."
    )


def headline(params: Params, result: Result) -> str:
    """Return the sentence over the chosen view."""
    if params.view == "levels":
        return _levels_headline(params, result)
    if params.view == "learning":
        return _learning_headline(result)
    if result.pixel_accuracy is not None and result.local_accuracy is not None:
        return _accuracy_headline(result, result.local_accuracy, result.pixel_accuracy)
    if params.view == "overlay":
        return _regions_headline(result)
    return _classes_headline(result)


def _score_equation(params: Params, result: Result) -> str:
    """Return the score of the states found, as the sum of its three kinds of term."""
    is_ruled = params.view == "overlay"  # only there are boundaries and nodes drawn
    terms = [
        Term("data", result.terms.data, LOCAL),
        Term("horizontal", result.terms.horizontal, BOUNDARIES if is_ruled else None),
        Term("vertical", result.terms.vertical, NODES if is_ruled else None),
    ]
    total = tint(QUADTREE, answer_number(fixed(result.score, 1)))
    return rf"w \cdot \phi(x, y) = {sum_of_terms(terms, 1)} = {total}"


def _node_equation(params: Params, result: Result) -> str:
    """Return one step of dynamic programming, for the state that the chosen node took."""
    own, subtree = result.node_scores
    terms = [Term("own terms", own, Role.TRUTH)]
    recursion = r"w \cdot \phi_a"
    if params.level < result.labeller.tree.levels - 1:
        terms.append(Term("children", subtree - own, NODES))
        recursion += " + " + tint(NODES, r"Σ_b \max\,(V + S_b)")
    equation = f"S_a = {recursion} = {sum_of_terms(terms, 1)}"
    if len(terms) > 1:
        equation += f" = {answer_number(fixed(subtree, 1))}"
    return equation


def _pruning_equation(result: Result, thorough_score: float) -> str:
    thorough = Term(f"{THOROUGH} kept", thorough_score)
    pruned = Term("pruned", -result.score)
    lost = tint(CHANGED, answer_number(fixed(thorough_score - result.score, 2)))
    return rf"Δ\,(w \cdot \phi) = {sum_of_terms([thorough, pruned], 2)} = {lost}"


def _perceptron_equations(result: Result) -> tuple[str, str]:
    done, _ = progress_of(result.learnt)
    latest = tint(Role.APPROXIMATE, "w")
    average = tint(Role.EXACT, r"\bar w")
    return (
        rf"{latest} \leftarrow w + {STEP}\,(\phi(x, y) - \phi(x, \hat y))",
        rf"{average} = (w_1 + \dots + w_T)/T,\; T = {number(str(done))}",
    )


def equations(params: Params, result: Result) -> tuple[str, ...]:
    """Return what the chosen view is about, with its numbers."""
    if params.view == "learning":
        return _perceptron_equations(result)
    if params.view != "levels":
        return (_score_equation(params, result),)
    if result.thorough and not result.is_pinned:
        return (_pruning_equation(result, result.thorough.score),)
    return (_node_equation(params, result),)


def warnings(params: Params, result: Result) -> tuple[str, ...]:
    """Return what someone who sees only the readouts must be told."""
    found = absence(params.data)
    if not found and result.picture.truth is not None and result.tables is None:
        found += ("These weights are for other classes, so nothing is scored. Train first.",)
    if params.view == "levels" and params.pin and not result.is_pinned:
        found += (f"There is no class {params.pin}, so nothing is pinned.",)
    return found


def _levels_notes(params: Params, result: Result) -> list[str]:
    sentences = []
    if params.keep > 1 or params.level == 0:
        sentences.append("A rival's number is its lead in score.")
    if result.is_pinned:
        sentences.append("Changed nodes are boxed.")
        if params.keep < THOROUGH:
            sentences.append("Pruning can change a far one too.")
    elif result.thorough:
        sentences.append("Boxed nodes differ between the two searches.")
    return sentences


def notes(params: Params, result: Result) -> list[str]:
    """Return the sentences under the chosen view."""
    if params.view == "levels":
        return _levels_notes(params, result)
    if params.view == "learning":
        return [f"The test curves watch up to {WATCHED} pictures, and guide nothing."]
    sentences = []
    if params.keep < len(result.labeller.tree.states.maps):
        sentences.append(f"The search is pruned to {counted(params.keep, 'state')} a node.")
    if is_generated(params) and params.learnt is None:
        sentences.append("On most drawn scenes the quadtree is tidier, but no more accurate.")
    return sentences
