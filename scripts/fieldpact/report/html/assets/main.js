// Shows what the address names: `#model/column`, `#model`, `#@consumer`, or `#from&to` for a path.

const FIRST_LIMIT = 24;
let limit = FIRST_LIMIT;

const addressed = () => location.hash.slice(1).split("&").map((address) => byAddress.get(address));

function showGraph() {
  const [field, end] = addressed();
  const followsRows = byId("rows").checked;
  const start = field ?? fields[report?.changes[0]?.field];
  const steps = field && end ? route(field, end) : [];
  if (steps.length) drawGraph(field, steps, Infinity, true);
  else drawGraph(start, start ? surroundings(start, followsRows) : [], limit, followsRows);
}

function show() {
  const [field] = addressed();
  const wasInGraph = byId("graph").contains(document.activeElement);
  const isUnknown = !field && location.hash.length > 1;
  const warning = isUnknown && notice("This report has nothing at that link. Try the search.");
  byId("panel").replaceChildren(html("div", {}, warning, field ? fieldPanel(field) : overviewPanel()));
  byId("panel").scrollTop = 0;
  document.title = [field?.label, project, "fieldpact"].filter(Boolean).join(" · ");
  limit = FIRST_LIMIT;
  showGraph();
  ((wasInGraph && drawn.links.get(field)) || byId("panel")).focus({ preventScroll: true });
}

filled(byId("headline"), { class: report?.verdict ?? "" }, report ? prose(report.headline) : [coverage]);
document.body.classList.toggle("judged", Boolean(report));
setUpSearch();
addEventListener("hashchange", show);
addEventListener("resize", fitGraph);
addEventListener("keydown", (event) => {
  if (event.target === byId("search") || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = { "/": byId("search"), g: drawn.links.get(drawn.chosen) }[event.key];
  if (!target) return;
  event.preventDefault();
  target.focus();
  target.select?.();
});
byId("rows").addEventListener("change", showGraph);
byId("fit").addEventListener("change", fitGraph);
byId("more").addEventListener("click", () => {
  limit *= 2;
  showGraph();
});
byId("graph").addEventListener("keydown", moveInGraph);
for (const name of ["mouseover", "focusin"]) byId("graph").addEventListener(name, highlightEdges);
show();
