// The grid is one stop for Tab, which could otherwise never get past it. Arrows move within it.

export function keepOneTabStop(grid) {
  function choose() {
    const tiles = [...grid.holder.querySelectorAll(".tile")];
    const { top } = grid;
    const focused = document.activeElement?.closest(".tile");
    const stop = focused ?? tiles.find((tile) => tile.item.top >= top) ?? tiles[0];
    for (const tile of tiles) {
      const order = tile === stop ? 0 : -1;
      if (tile.firstChild.tabIndex !== order) tile.firstChild.tabIndex = order;
    }
  }
  grid.addEventListener("drawn", choose);
  grid.holder.addEventListener("focusin", choose);
}

export function neighbourOf(tile, key) {
  const tiles = [...tile.parentNode.querySelectorAll(".tile")];
  const place = tiles.indexOf(tile);
  const onward = key === "ArrowRight" || key === "ArrowDown" ? tiles.slice(place + 1) : tiles.slice(0, place).reverse();
  if (key === "ArrowLeft" || key === "ArrowRight") return onward[0];
  const rowTop = onward.find((other) => other.item.top !== tile.item.top)?.item.top;
  const distance = ({ item }) => Math.abs(item.x + item.width / 2 - tile.item.x - tile.item.width / 2);
  return onward.filter((other) => other.item.top === rowTop).sort((a, b) => distance(a) - distance(b))[0];
}
