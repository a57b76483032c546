// Makes and updates elements, for the other parts.

const SVG = "http://www.w3.org/2000/svg";
const HTML_TAGS = ["div", "span", "label", "input", "button", "table", "caption", "thead", "tbody", "tr", "th", "td"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const BUTTON_KEYS = ["Enter", " "];

function make(parent, tag, attributes = {}) {
  const html = HTML_TAGS.includes(tag);
  const node = html ? document.createElement(tag) : document.createElementNS(SVG, tag);
  set(node, attributes);
  return parent.appendChild(node);
}

// Writes to the page only what has changed, which spares the browser most of its layout work.
function set(node, attributes) {
  const shown = (node.shown ??= {});
  for (const [name, value] of Object.entries(attributes)) {
    if (shown[name] === value) continue;
    shown[name] = value;
    if (name === "innerHTML" || name === "textContent") node[name] = value;
    else node.setAttribute(name, value);
  }
}

const withCommandKey = (event) => event.ctrlKey || event.metaKey || event.altKey;

// Keeps an element's own keys from the page's shortcuts. Every other key goes on to the page.
function claim(node, keys) {
  node.addEventListener("keydown", (event) => {
    const plain = !withCommandKey(event) && !event.shiftKey;
    if (plain && keys.includes(event.key)) event.stopPropagation();
  });
}

// Makes or drops the last children until there is one for each item. The rest stay, with the focus.
function keepInStep(parts, items, create) {
  items.forEach((item, i) => (parts[i] ??= create(item)).show(item));
  parts.splice(items.length).forEach((part) => part.node.remove());
}
