from xml.etree import ElementTree


def test_voters_are_shown_to_members_as_a_page_and_as_a_fragment(
    visit, viewer, outsider, photos, sea, train
):
    train("patsi", k=2)
    photo = photos["se3.jpg"].pk
    page = visit(viewer).text("why", photo, sea)
    assert all(part in page for part in ("is suggested with", "se0.jpg", "67%", "<html"))
    fragment = visit(viewer).get("why", photo, sea, headers={"HX-Request": "true"})
    assert "se0.jpg" in fragment.text
    assert "<html" not in fragment.text
    assert "HX-Request" in fragment["Vary"]
    assert 'class="region r1" d="M' in page
    assert visit(outsider).get("why", photo, sea).status_code == 404


def test_regions_are_drawn_and_only_administrators_are_led_to_clusters(
    visit, owner, viewer, photos, sea, train
):
    train("dimatex", features="lab", projection="none", intervals=2)
    pages = [visit(user).text("why", photos["se0.jpg"].pk, sea) for user in (owner, viewer)]
    assert all('class="region r1" d="M' in page and "se1.jpg" in page for page in pages)
    assert ["/codebook/" in page for page in pages] == [True, False]


def test_without_a_model_it_claims_nothing(as_owner, photos, sea):
    page = as_owner.text("why", photos["se3.jpg"].pk, sea)
    assert "has not learned this keyword" in page
    assert "voted" not in page


def test_a_blobs_overlay_is_an_svg(as_owner, photos):
    photo = photos["se0.jpg"].pk
    response = as_owner.get("blob", photo, 0)
    assert response["Content-Type"] == "image/svg+xml"
    assert ElementTree.fromstring(response.content)[0].get("d").count("M") > 1
    assert as_owner.get("blob", photo, 10).status_code == 404
    assert as_owner.get("blob", photo, 0, kind="look").status_code == 404
