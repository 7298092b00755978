import pytest

from annotator.learning.dimatex.model import dimatex_in
from annotator.queries.tagger import features
from annotator.queries.tagger.codebook import cluster_ids, entries
from annotator.queries.tagger.versions import load_version
from annotator.services.photos import trash
from annotator.services.tagger import training
from tests.working import drain


@pytest.fixture
def version(library, photos):
    training.request(library, "dimatex", {"features": "lab", "projection": "none", "intervals": 2})
    drain(library)
    return library.active_version


def test_every_blob_is_listed_under_the_cluster_that_the_model_gives_it(library, version):
    dimatex = dimatex_in(load_version(version.pk).annotator)
    found = entries(library, version, cluster_ids(version), blobs=100)
    shares = [entry.cluster.share for entry in found]
    assert shares == sorted(shares, reverse=True)
    for entry in found:
        assert len(entry.blobs) == entry.blob_count > 0
        for blob in entry.blobs:
            stored, _ = features.stored(library, blob.kind, [blob.photo.slot])
            assert dimatex.codes({blob.kind: stored})[0, blob.row] == entry.cluster.code


def test_a_keywords_first_cluster_holds_its_photos(library, version):
    sea = library.keywords.get(name="sea")
    [entry] = entries(library, version, cluster_ids(version, sea.pk)[:1])
    assert entry.words[0][0].name == "sea"
    assert {blob.photo.name[:2] for blob in entry.blobs} == {"se"}


def test_photos_in_the_trash_are_left_out(library, owner, photos, version):
    trash.discard(library, owner, [photos["se0.jpg"].pk])
    found = entries(library, version, cluster_ids(version), blobs=100)
    names = {blob.photo.name for entry in found for blob in entry.blobs}
    assert "se1.jpg" in names
    assert "se0.jpg" not in names
