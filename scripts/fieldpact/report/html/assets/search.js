// The search box: every word must be in a field's name or description.

const MATCHES = 50;

function matches(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const typed = words.join(" ");
  const ranked = [];
  for (const field of words.length ? fields : []) {
    const label = field.label.toLowerCase();
    const text = `${label} ${(field.name ? field : field.table).description?.toLowerCase() ?? ""}`;
    if (!words.every((word) => text.includes(word))) continue;
    const name = (field.name ?? field.label).toLowerCase();
    const merits = [
      name === typed || label === typed,
      name.includes(typed),
      words.every((word) => label.includes(word)),
      field.examples || field.counter_examples,
      field.mark === "changed",
      field.is_contracted,
    ];
    ranked.push([merits.reduce((sum, merit) => 2 * sum + Boolean(merit), 0), field]);
  }
  return ranked.sort((a, b) => b[0] - a[0]).map(([, field]) => field);
}

function setUpSearch() {
  const [box, results] = [byId("search"), byId("results")];
  let options = [];
  let active = 0;
  const open = (isOpen) => {
    results.hidden = !isOpen;
    box.setAttribute("aria-expanded", isOpen);
  };
  const activate = (at) => {
    active = (at + options.length) % options.length || 0;
    options.forEach((option, number) => option.setAttribute("aria-selected", number === active));
    box.setAttribute("aria-activedescendant", options[active]?.id ?? "");
    options[active]?.scrollIntoView({ block: "nearest" });
  };
  const search = () => {
    const found = matches(box.value);
    options = found.slice(0, MATCHES).map((field, at) => {
      const attributes = { id: `match-${at}`, role: "option", tabindex: -1, href: `#${field.address}` };
      return html("a", attributes, field.label, badge(field.mark), badge(field.deprecation && "deprecated"));
    });
    const rest = found.length - options.length;
    const ending = rest ? `and ${rest.toLocaleString("en")} more` : found.length ? "" : "Nothing matches.";
    results.replaceChildren(...options, aside(ending));
    open(box.value.trim() !== "");
    activate(0);
  };
  box.addEventListener("input", search);
  box.addEventListener("focus", search);
  box.addEventListener("blur", () => open(false));
  results.addEventListener("mousedown", (event) => event.preventDefault()); // or the box would blur
  results.addEventListener("click", () => byId("panel").focus());
  box.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step) activate(active + step);
    else if (event.key === "Enter") options[active]?.click();
    else if (event.key === "Escape") byId("panel").focus();
    else return;
    event.preventDefault();
  });
}
