// Runs the script of a gallery's page without a browser. The arguments are the page, and then pairs
// of a key to sort by and a filter. For each pair, it prints the text of each card that is shown.
const [path, ...requests] = process.argv.slice(1);
const page = require("fs").readFileSync(path, "utf8");
const [data, script] = [...page.matchAll(/<script[^>]*>([^]*?)<\/script>/g)].map(found => found[1]);

const made = () => ({
  value: "", children: [], add() {},
  append(...children) { this.children.push(...children); },
  replaceChildren() { this.children = []; },
  get childElementCount() { return this.children.length; },
});
const byId = { rows: { textContent: data } };
const text = node => typeof node === "string" ? [node] : node.className === "blank" ? [] : node.children.flatMap(text);
Object.assign(globalThis, {
  document: { createElement: made, getElementById: id => byId[id] ??= made() },
  IntersectionObserver: class { observe() {} disconnect() {} },
  Option: class {},
  scrollTo() {},
});
new Function(script)();
while (requests.length) {
  [byId.sort.value, byId.filter.value] = requests.splice(0, 2);
  byId.filter.oninput();
  for (const card of byId.cards.children) console.log(text(card).filter(Boolean).join(" "));
}
