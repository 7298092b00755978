import numpy as np

from annotator.queries.shoots.progress import Progress


def test_progress_is_read_as_it_was_written():
    random = np.random.default_rng(0)
    for _ in range(50):
        sets = (random.integers(0, 10**9, random.integers(4)).tolist() for _ in range(5))
        progress = Progress(*map(frozenset, sets))
        assert Progress.read(str(progress)) == progress


def test_passed_photos_are_kept_only_while_their_keyword_is_asked():
    progress = Progress().answering(7, [1, 2]).answering(7, [3])
    assert (progress.finished, progress.passed) == (set(), {1, 2, 3})
    progress = progress.answering(8, [4])
    assert (progress.finished, progress.passed) == ({7}, {4})
