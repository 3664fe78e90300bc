from tests.driving import show_panel
from tests.random_user import RandomUser


def test_a_random_user_meets_no_exception_hang_or_stale_picture(window, tmp_path):
    show_panel(window, "phase-space")
    user = RandomUser(window, tmp_path, seed=1)
    user.act(200)
    user.check()
    assert {"drag_handle", "type", "float_panel", "undo", "train", "check"} <= user.done.keys()
