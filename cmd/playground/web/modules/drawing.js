// The geometry and the edits of a backend.Drawing. An edit returns a new drawing, so that undo can keep the old one.
// A point is in the drawing's coordinates. A position is Cartesian, with lattice edges of length 1.

export const rowHeight = Math.sqrt(3) / 2;

export const isFree = (drawing) => drawing.lattice === "none";

export const measureDistance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

export function convertToPosition(lattice, { x, y }) {
  return lattice === "triangular" ? { x: x + y / 2, y: y * rowHeight } : { x, y };
}

export function findNearestPoint(lattice, position) {
  if (lattice !== "triangular") {
    const resolution = lattice === "none" ? 100 : 1;
    return { x: Math.round(position.x * resolution) / resolution, y: Math.round(position.y * resolution) / resolution };
  }
  const row = Math.floor(position.y / rowHeight);
  const [below, above] = [row, row + 1].map((y) => ({ x: Math.round(position.x - y / 2), y }));
  const measure = (point) => measureDistance(convertToPosition(lattice, point), position);
  return measure(below) <= measure(above) ? below : above;
}

export function listPositions(drawing) {
  return drawing.vertices.map((vertex) => convertToPosition(drawing.lattice, vertex));
}

/** Returns the index of the least distance below maxDistance, or null. */
function findNearestIndex(distances, maxDistance) {
  const least = Math.min(...distances);
  return least < maxDistance ? distances.indexOf(least) : null;
}

export function findVertexAt(drawing, position, maxDistance) {
  return findNearestIndex(listPositions(drawing).map((other) => measureDistance(other, position)), maxDistance);
}

export function findEdgeAt(drawing, position, maxDistance) {
  const positions = listPositions(drawing);
  const distances = drawing.edges.map((edge) => {
    const [a, b] = edge.map((index) => positions[index]);
    const projection = ((position.x - a.x) * (b.x - a.x) + (position.y - a.y) * (b.y - a.y)) / measureDistance(a, b) ** 2;
    const fraction = Math.min(1, Math.max(0, projection || 0));
    return measureDistance(position, { x: a.x + fraction * (b.x - a.x), y: a.y + fraction * (b.y - a.y) });
  });
  return drawing.edges[findNearestIndex(distances, maxDistance)] ?? null;
}

export function areLatticeNeighbors(lattice, a, b) {
  return measureDistance(convertToPosition(lattice, { x: a.x - b.x, y: a.y - b.y }), { x: 0, y: 0 }) < 1.01;
}

/** On a lattice the new vertex is joined to its neighbours, and otherwise to the vertex at joinedIndex, if there is one. */
export function addVertex(drawing, point, joinedIndex = null) {
  const vertex = { ...point };
  let neighbors = joinedIndex === null ? [] : [joinedIndex];
  if (isFree(drawing)) {
    const names = new Set(drawing.vertices.map(({ name }) => name));
    let number = 0;
    while (names.has(String(number))) {
      number++;
    }
    vertex.name = String(number);
  } else {
    neighbors = [...drawing.vertices.keys()].filter((i) => areLatticeNeighbors(drawing.lattice, drawing.vertices[i], point));
  }
  const edges = [...drawing.edges, ...neighbors.map((index) => [index, drawing.vertices.length])];
  return { ...drawing, vertices: [...drawing.vertices, vertex], edges };
}

export function removeVertex(drawing, index) {
  const edges = drawing.edges.filter((edge) => !edge.includes(index));
  return {
    ...drawing,
    vertices: drawing.vertices.toSpliced(index, 1),
    edges: edges.map((edge) => edge.map((end) => (end > index ? end - 1 : end))),
  };
}

export function changeVertex(drawing, index, fields) {
  return { ...drawing, vertices: drawing.vertices.with(index, { ...drawing.vertices[index], ...fields }) };
}

export function toggleEdge(drawing, u, v) {
  const others = drawing.edges.filter((edge) => !(edge.includes(u) && edge.includes(v)));
  return { ...drawing, edges: others.length < drawing.edges.length ? others : [...others, [u, v]] };
}

/** A free drawing keeps every edge. On a lattice, the nearest points induce the edges, and the result counts the changes. */
export function changeLattice(previous, lattice) {
  const positions = listPositions(previous);
  if (lattice === "none") {
    const vertices = previous.vertices.map(({ weight }, i) => ({ ...findNearestPoint(lattice, positions[i]), name: String(i), weight }));
    return { drawing: { lattice, vertices, edges: previous.edges }, removedEdgeCount: 0, addedEdgeCount: 0 };
  }
  let drawing = { lattice, vertices: [], edges: [] };
  const newIndexes = previous.vertices.map(({ x, y, weight }, index) => {
    const point = isFree(previous) ? findNearestPoint(lattice, positions[index]) : { x, y };
    const existing = drawing.vertices.findIndex((vertex) => vertex.x === point.x && vertex.y === point.y);
    if (existing >= 0) {
      return existing;
    }
    drawing = addVertex(drawing, { ...point, weight });
    return drawing.vertices.length - 1;
  });
  const formatEdge = (edge) => edge.toSorted().join();
  const previousEdges = new Set(previous.edges.map((edge) => formatEdge(edge.map((end) => newIndexes[end]))));
  const keptCount = drawing.edges.filter((edge) => previousEdges.has(formatEdge(edge))).length;
  return { drawing, removedEdgeCount: previous.edges.length - keptCount, addedEdgeCount: drawing.edges.length - keptCount };
}
