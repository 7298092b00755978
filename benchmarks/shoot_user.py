"""A scripted user who keywords a shoot through the pages, answers truly, and counts every action.

They see only the HTML, and take the plainest way: one click for each photo that is wrongly ticked
or unticked, then Enter. They use no Shift+click, cut or "Untick all". Typing a name is free, as it
goes to the field without a click.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urljoin

import lxml.html
from django.test import Client


@dataclass
class User:
    client: Client
    # By file name.
    truth: Mapping[str, set[str]]
    actions: int = 0
    pages: int = 0
    # The photos that came ticked on keywords' pages, by whether they were right.
    offered: Counter[bool] = field(default_factory=Counter)
    # A photo that has only a heading is still left, and must not be given that again.
    _given: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def keyword(self, list_url: str) -> None:
        """From the page of a folder, album or search to the end."""
        (button,) = self._open(list_url).xpath("//a[contains(., 'Keyword this shoot')]")
        self.actions += 1
        page = self._open(urljoin(list_url, button.get("href")))
        while forms := page.xpath("//form[@id='step']"):
            self.pages += 1
            page = self._answer(page, forms[0])
            if page is None:
                return

    def _open(self, url: str) -> Any:
        response = self.client.get(url)
        assert response.status_code == 200, (url, response.status_code)
        return lxml.html.fromstring(response.text, base_url=url)

    def _answer(self, page: Any, form: Any) -> Any:
        tiles = form.xpath(".//li")
        boxes = {tile: tile.find(".//input[@type='checkbox']") for tile in tiles}
        names = {tile: tile.find(".//img").get("alt") for tile in tiles}
        truth = {tile: self.truth[names[tile]] - self._given[names[tile]] for tile in tiles}
        ticked = [tile for tile in tiles if boxes[tile].checked]
        if asked := form.xpath(".//h1/span/text()"):
            keyword = asked[0]
            self.offered.update(keyword in truth[tile] for tile in ticked)
        else:
            tiles = [t for t in tiles if not self._click_guess(form, t, names[t], truth[t])]
            named = Counter(word for tile in ticked or tiles for word in sorted(truth[tile]))
            if not named:
                return self._open(page.base_url) if len(tiles) < len(boxes) else None
            form.fields["name"] = keyword = named.most_common(1)[0][0]
        for tile in tiles:
            self.actions += boxes[tile].checked != (keyword in truth[tile])
            boxes[tile].checked = keyword in truth[tile]
            self._given[names[tile]] |= truth[tile] & {keyword}
        self.actions += 1
        fields: dict[str, list[str]] = {}
        for name, value in form.form_values():
            fields.setdefault(name, []).append(value)
        return self._open(self.client.post(form.action, fields)["Location"])

    def _click_guess(self, form: Any, tile: Any, name: str, truth: set[str]) -> bool:
        for chip in tile.xpath(".//button[@data-guess]"):
            if (keyword := chip.xpath("span/text()")[0]) in truth:
                self._given[name].add(keyword)
                self.actions += 1
                photo = tile.find(".//input[@type='checkbox']").get("value")
                fields = {"do": "confirm", "value": chip.get("data-guess"), "photos": photo}
                self.client.post(form.get("data-change"), fields)
                return True
        return False
