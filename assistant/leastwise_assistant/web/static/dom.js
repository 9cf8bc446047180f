// Making elements. Text always goes in as text; only the server's own escaped HTML goes through `fill`.

export const settings = JSON.parse(document.getElementById("settings").textContent);
export const $ = (selector) => document.querySelector(selector);

const asGiven = { createHTML: (html) => html };
const parts = window.trustedTypes?.createPolicy("parts", asGiven) ?? asGiven;

export function say(key, slots = {}) {
  return settings.words[key].replace(/\{(\w+)\}/g, (_, name) => slots[name]);
}

function built(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function element(tag, attributes = {}, ...children) {
  return built(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return built(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function icon(name) {
  return shape("svg", { class: "icon", "aria-hidden": true }, shape("use", { href: `#${name}-icon` }));
}

export function fill(node, html) {
  node.innerHTML = parts.createHTML(html);
  return node;
}

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
