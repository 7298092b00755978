// Where the tiles and headings of one stretch go. It touches no element.

const HEADING = 42;
// How far a row of short groups may be squeezed or stretched to meet the right edge.
const SQUEEZE = 0.82;
const STRETCH = 1.45;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
// Panoramas and strips are cropped, or they would be slivers.
const shapeOf = (tile) => Math.min(Math.max(tile.width / tile.height, 0.5), 3);

export function measures(width) {
  const narrow = width < 700;
  return { width, target: narrow ? 118 : Math.min(150 + width / 24, 240), gap: narrow ? 2 : 4, groupGap: narrow ? 8 : 14 };
}

/** An open stack shows its frames, which all have the stack's index. */
function shownFor(tile, { revision }) {
  const frames = tile.stack?.frames?.map((frame) => ({ ...frame, frameOf: tile.stack }));
  return (frames ?? [tile]).map((one) => ({ ...one, revision }));
}

function groupsOf(stretch, byDate) {
  const groups = [];
  stretch.tiles.forEach((tile, place) => {
    const key = byDate ? `${tile.day} ${tile.span}` : tile.match;
    if (groups.at(-1)?.key !== key) groups.push({ key, cells: [], headed: key !== "other", whole: byDate });
    for (const one of shownFor(tile, stretch)) groups.at(-1).cells.push({ tile: one, index: stretch.start + place, shape: shapeOf(one) });
  });
  if (stretch.continues) Object.assign(groups[0], { headed: false, whole: false });
  if (stretch.goesOn) groups.at(-1).whole = false;
  return groups;
}

/** The breaks that keep the rows nearest to their ideal length, the last row included. */
function balancedRows(cells, perRow) {
  const best = [{ cost: 0 }];
  for (let end = 1; end <= cells.length; end++) {
    best[end] = { cost: Infinity };
    for (let start = end - 1, length = 0; start >= 0 && length < 2 * perRow; start--) {
      length += cells[start].shape;
      const cost = best[start].cost + Math.log(length / perRow) ** 2;
      if (cost < best[end].cost) best[end] = { cost, start };
    }
  }
  const rows = [];
  for (let end = cells.length; end > 0; end = best[end].start) rows.unshift(cells.slice(best[end].start, end));
  return rows;
}

/** {height, items}. An item has x, y, width, height, and a tile or the `heading` of a group. */
export function layOut(stretch, byDate, { width, target, gap, groupGap }) {
  const items = [];
  let y = 0;
  const length = (group) => sum(group.cells.map((cell) => cell.shape)) * target;

  function addRow(groups) {
    const cells = groups.flatMap((group) => group.cells);
    const room = width - gap * (cells.length - groups.length) - groupGap * (groups.length - 1);
    const filling = room / sum(cells.map((cell) => cell.shape));
    const scale = filling <= target * STRETCH || groups[0].fills ? filling : target;
    const height = Math.round(Math.min(scale, target * STRETCH));
    const top = groups[0].headed ? y + HEADING : y;
    let x = 0;
    for (const group of groups) {
      const heading = { heading: group.key, undated: group.cells.every(({ tile }) => tile.undated), x: Math.round(x), y, height: HEADING };
      if (group.headed) items.push(heading);
      for (const { tile, index, shape } of group.cells) {
        const left = Math.round(x);
        items.push({ tile, index, x: left, y: top, width: Math.round(x + shape * scale) - left, height, rowTop: y });
        x += shape * scale + gap;
      }
      heading.width = (group === groups.at(-1) ? width : Math.round(x)) - heading.x;
      x += groupGap - gap;
    }
    y = top + height + gap;
  }

  // Short days share a row, each under its own date.
  const shared = [];
  const flush = () => shared.length && addRow(shared.splice(0));
  for (const group of groupsOf(stretch, byDate)) {
    if (group.whole && length(group) <= width) {
      if (sum([...shared, group].map((one) => length(one) + groupGap)) * SQUEEZE > width) flush();
      shared.push(group);
    } else {
      flush();
      const rows = balancedRows(group.cells, width / target);
      rows.forEach((cells, row) => addRow([{ ...group, cells, headed: group.headed && !row, fills: rows.length > 1 }]));
    }
  }
  flush();
  return { height: y, items };
}
