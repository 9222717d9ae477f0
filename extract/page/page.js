// Ties the timeline, the reasons, the proof and the sources together. It follows proof.js in one module.

const timeline = byId("timeline");
const proof = new ProofView(byId("proof"), chooseLine);
let chosenStep = -1;

function showSource([file, number] = [Number(byId("file").value), 0]) {
  const rows = data.sources[file].text.split(/\r\n|\r|\n/);
  // A form runs on for as long as its rows are indented further than its first.
  const indent = (row) => row.search(/\S/);
  const first = Math.max(number - 1, 0);
  let end = number;
  while (number > 0 && end < rows.length && indent(rows[end]) > indent(rows[first])) ++end;
  const joined = (from, to) => rows.slice(from, to).map((row) => `${row}\n`).join("");
  const mark = element("mark", {}, joined(first, end));
  byId("file").value = file;
  byId("numbers").textContent = rows.map((_, i) => i + 1).join("\n");
  byId("text").replaceChildren(joined(0, first), mark, joined(end));
  byId("source").scrollTo(0, mark.offsetTop - byId("text").offsetTop - 26);
}

// A name is not broken at its hyphens.
const inWords = (text) => text.split(" ").flatMap((word) => [element("span", {className: "word"}, ...coloured(word)), " "]);

function reasonList(title, reasons) {
  const choose = (step) => step === null ? chooseLine(lines.length - 1) : chooseStep(step);
  const items = reasons.map(({text, step}) => element("button", {onclick: () => choose(step)}, ...inWords(text)));
  return items.length > 0 ? [element("h3", {}, title), ...items] : [];
}

function explainStep(index) {
  const longest = 40;
  const step = data.steps[index];
  const chain = [];
  for (let use = step.uses[0]; use && chain.length < longest; use = data.steps[use.step]?.uses[0]) {
    chain.push({step: use.step, text: (chain.length > 0 ? "which " : "") + use.text});
  }
  byId("why").replaceChildren(
    element("h3", {}, step.name), element("code", {}, ...inWords(step.action)),
    ...reasonList("What it is for", chain), ...(chain.at(-1)?.step == null ? [] : [element("p", {}, "and so on")]),
    ...reasonList("What it waits for", step.waits), ...reasonList("It also", step.uses.slice(1, longest)));
}

function markStep(index) {
  chosenStep = index;
  for (const shape of timeline.querySelectorAll(".own")) shape.classList.remove("own");
  for (const shape of timeline.querySelectorAll(`[data-step="${index}"], [data-ends~="${index}"]`)) {
    shape.classList.add("own");
  }
  const box = timeline.querySelector(`[data-step="${index}"]`).getBBox();
  const gutter = timeline.querySelector(".gutter").getBBox().width;
  const {scrollLeft, scrollTop, clientWidth, clientHeight} = timeline;
  if (box.x < scrollLeft + gutter || box.x + box.width > scrollLeft + clientWidth) {
    timeline.scrollLeft = box.x - (gutter + clientWidth) / 2;
  }
  if (box.y < scrollTop || box.y + box.height > scrollTop + clientHeight) timeline.scrollTop = box.y - clientHeight / 3;
  explainStep(index);
}

function chooseStep(index) {
  if (!data.steps[index]) return;
  markStep(index);
  const {line} = data.steps[index];
  proof.light([...lines.keys()].filter((i) => lines[i].step === index), line, {block: "center"});
  if (lines[line].source) showSource(lines[line].source);
}

function chooseLine(index, options) {
  const line = lines[index];
  if (!line) return;
  if (line.step !== null) markStep(line.step);
  proof.light([index], index, options);
  const source = line.source ?? line.premises.map((i) => lines[i]).find(({rule}) => rule === "axiom")?.source;
  if (source) showSource(source);
}

// Goes to the first line that holds the words, or to the one after or before the line in hand.
function search(direction) {
  const squeezed = (text) => text.toLowerCase().replace(/\s+/g, " ");
  const wanted = squeezed(byId("search").value).trim();
  const holdsIt = (line) => (line.searchable ??= squeezed(`${line.text} ${line.rule}`)).includes(wanted);
  const matches = wanted ? [...lines.keys()].filter((i) => holdsIt(lines[i])) : [];
  const from = matches.indexOf(proof.match);
  const place = direction === 0 || from < 0 ? 0 : (from + direction + matches.length) % matches.length;
  byId("found").value = !wanted ? "" : matches.length > 0 ? `${place + 1} of ${matches.length}` : "not found";
  chooseLine(matches[place], {match: matches[place], block: "center"});
}

function toggleOutline() {
  byId("outline").ariaPressed = String(byId("proof").classList.toggle("outline"));
  lines[proof.current]?.row.scrollIntoView({block: "center"});
}

function toggleAll() {
  const open = byId("fold").textContent !== "Fold all";
  byId("fold").textContent = open ? "Fold all" : "Unfold";
  proof.setAllOpen(open);
}

function toggleTheme() {
  const {style} = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

const keys = {
  "ArrowLeft": () => chooseStep(chosenStep - 1),
  "ArrowRight": () => chooseStep(chosenStep + 1),
  "ArrowUp": () => chooseLine(proof.neighbour(-1)),
  "ArrowDown": () => chooseLine(proof.neighbour(1)),
  "f": () => proof.fold(proof.current ?? 0),
  "o": toggleOutline,
  "t": toggleTheme,
  "/": () => byId("search").select(),
};

document.onkeydown = (event) => {
  if (event.target === byId("search")) {
    if (event.key === "Enter") search(event.shiftKey ? -1 : 1);
    if (event.key === "Escape") byId("proof").focus();
    return;
  }
  // The source and its menu keep the arrow keys for themselves.
  const isTaken = event.ctrlKey || event.metaKey || event.altKey ||
    (event.key.startsWith("Arrow") && event.target.matches("#file, #source"));
  if (isTaken || !Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
};

timeline.onclick = ({target}) => {
  const {step, line} = target.closest("[data-step], [data-line]")?.dataset ?? {};
  if (step) chooseStep(Number(step));
  if (line) chooseLine(Number(line), {block: "center"});
};
timeline.onscroll = () => {
  timeline.querySelector(".gutter").setAttribute("transform", `translate(${timeline.scrollLeft})`);
};
byId("previous").onclick = keys.ArrowLeft;
byId("next").onclick = keys.ArrowRight;
byId("outline").onclick = toggleOutline;
byId("fold").onclick = toggleAll;
byId("theme").onclick = toggleTheme;
byId("search").oninput = () => search(0);
byId("file").onchange = () => showSource();
byId("file").append(...data.sources.map(({name}, i) => element("option", {value: i, title: name}, baseName(i))));

showSource();
byId("why").append(element("p", {}, "The goal holds with no step."));
chooseStep(0);
