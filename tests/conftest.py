import os
from pathlib import Path

import pytest
from django.conf import settings as django_settings

from tests.installation import Installation


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix):
    """A real file rather than memory, so that threads and locks behave as they do in use."""
    database = django_settings.DATABASES["default"]
    if "sqlite" in database["ENGINE"]:
        database["TEST"]["NAME"] = str(django_settings.TAGKIN_HOME / "test.sqlite3")


@pytest.fixture
def own_storage(settings, tmp_path_factory):
    options = {"location": tmp_path_factory.mktemp("storage")}
    default = {**settings.STORAGES["default"], "OPTIONS": options}
    settings.STORAGES = {**settings.STORAGES, "default": default}
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def owner(db, own_storage, django_user_model):
    """The administrator of `library`, but not of the server."""
    return django_user_model.objects.create_user("owner")


@pytest.fixture
def library(owner):
    from annotator.services.accounts import libraries

    return libraries.create("Photos", owner)


@pytest.fixture
def editor(library, django_user_model):
    user = django_user_model.objects.create_user("editor")
    library.memberships.create(user=user, role=2)
    return user


@pytest.fixture
def viewer(library, django_user_model):
    user = django_user_model.objects.create_user("viewer")
    library.memberships.create(user=user, role=1)
    return user


@pytest.fixture
def outsider(library, django_user_model):
    """The administrator of another library."""
    from annotator.services.accounts import libraries

    user = django_user_model.objects.create_user("outsider")
    libraries.create("Another", user)
    return user


@pytest.fixture
def photos(library, tmp_path):
    """By name (su0.jpg, fo0.jpg, se0.jpg...): four of each scene, the first two tagged."""
    from tests.pictures import fill
    from tests.working import import_folder

    return import_folder(library, fill(tmp_path / "photos", each=4, tagged=2))


@pytest.fixture(scope="session")
def prepared_encoder():
    """Downloads the model on first use. Give a real installation TAGKIN_ENCODER="" with it."""
    from django.test import override_settings

    from annotator.errors import Refused
    from annotator.progress import no_progress
    from annotator.services.tagger.encoder import prepare

    with override_settings(TAGKIN_ENCODER=""):
        try:
            prepare(no_progress)
        except Refused as error:
            pytest.skip(f"the image-text model is not available: {error}")


@pytest.fixture
def with_encoder(prepared_encoder, settings):
    """List it before `photos`."""
    settings.TAGKIN_ENCODER = ""


@pytest.fixture
def installation(tmp_path):
    with Installation(tmp_path / "installation") as made:
        yield made


@pytest.fixture(scope="session")
def prepared_faces():
    """From TAGKIN_TEST_FACES, or else downloaded. Give an installation TAGKIN_FACES="" with it."""
    from annotator.progress import no_progress
    from annotator.vision.faces.preparing import FacesUnavailable, prepare

    folder = os.environ.get("TAGKIN_TEST_FACES")
    try:
        prepare(Path(folder) if folder else None, no_progress)
    except FacesUnavailable as error:
        pytest.skip(f"the face models are not available: {error}")


@pytest.fixture
def with_faces(prepared_faces, settings):
    settings.TAGKIN_FACES = ""


@pytest.fixture
def people(with_faces, library, tmp_path):
    from tests.family import Family
    from tests.portraits import family

    return Family(library, family(tmp_path / "photos"))
