// The fields and edges of the report, their addresses, and walks over them.

const { project, coverage, tables, fields, edges, report } = JSON.parse(byId("data").textContent);
const byAddress = new Map();

for (const table of tables) table.columns = [];
for (const field of fields) {
  const table = (field.table = tables[field.table]);
  field.up = [];
  field.down = [];
  field.isRows = !field.name && !table.is_consumer;
  field.label = field.name ? `${table.name}.${field.name}` : table.name;
  field.address = (table.is_consumer ? "@" : "") + encodeURIComponent(table.name);
  if (field.name) {
    field.address += `/${encodeURIComponent(field.name)}`;
    table.columns.push(field);
  } else table.whole = field;
  byAddress.set(field.address, field);
}
for (const [from, to, usage] of edges) {
  const edge = { source: fields[from], target: fields[to], usage };
  edge.kind = usage === "unknown" ? usage : edge.source.isRows || edge.target.isRows ? "row" : "value";
  edge.source.down.push(edge);
  edge.target.up.push(edge);
}

const farEnd = (edge, direction) => (direction === "up" ? edge.source : edge.target);

// Each field that `start` leads to, nearest first, with the edge that led there.
function walk(start, direction, followsRows = true) {
  const reached = new Map([[start, null]]);
  for (const field of reached.keys()) {
    for (const edge of field[direction]) {
      const next = farEnd(edge, direction);
      if ((followsRows || edge.kind !== "row") && !reached.has(next)) reached.set(next, edge);
    }
  }
  return reached;
}

// The shortest way down from `start` to `end`; by values alone where there is one.
function route(start, end) {
  const reached = [false, true].map((rows) => walk(start, "down", rows)).find((all) => all.has(end));
  const steps = [];
  for (let field = end; reached && field; field = reached.get(field)?.source) steps.unshift(field);
  return steps;
}

// The fields above and below `start`, taken in turns so that a cut leaves some of each.
function surroundings(start, followsRows) {
  const [up, down] = ["up", "down"].map((way) => [...walk(start, way, followsRows).keys()]);
  const found = new Set();
  for (let at = 0; at < Math.max(up.length, down.length); at++) {
    for (const field of [down[at], up[at]]) if (field) found.add(field);
  }
  return [...found];
}

function fieldLink(field) {
  const name = [field.table.name, field.name && [html("wbr", {}), `.${field.name}`]];
  return [html("a", { href: `#${field.address}` }, name), badge(field.mark)];
}
