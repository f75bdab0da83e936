// Builds elements. Strings always become text nodes, never markup.
"use strict";

const byId = (id) => document.getElementById(id);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// A sentence of ours, with names in backticks.
const prose = (sentence) =>
  sentence.split(/`([^`]+)`/).map((part, at) => (at % 2 ? html("code", {}, part) : part));

const badge = (word) => word && html("span", { class: `badge ${word}` }, word);
