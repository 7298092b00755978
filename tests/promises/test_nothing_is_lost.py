import random

import pytest

from tests.promises.household import Household

# How often each thing happens.
EVENTS = {
    "add_file": 4,
    "delete_file": 2,
    "move_file": 3,
    "retouch": 2,
    "embed_keyword": 2,
    "lose_sidecar": 2,
    "export": 4,
    "rescan": 6,
    "back_up_and_restore": 0.5,
    "type_text": 4,
    "rate": 2,
    "tag": 4,
    "untag": 2,
    "add_to_album": 1,
    "undo": 3,
}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("seed", range(8))
def test_nothing_entered_is_lost_or_lands_on_another_picture(
    seed, library, owner, editor, tmp_path
):
    chance = random.Random(seed)
    household = Household(library, [owner, editor], tmp_path, chance)
    events = chance.choices(list(EVENTS), list(EVENTS.values()), k=70)
    for event in ("add_file", "add_file", "rescan", *events, "rescan"):
        # Shown when it fails.
        print(event, end=": ")
        print(getattr(household, event)())
        household.check()
    assert sum(len(picture.entered) for picture in household.pictures) >= 5
