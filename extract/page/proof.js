// The folding proof. A section's rows are made when it is first opened, so a long proof costs only what is looked at.

const data = JSON.parse(document.getElementById("data").textContent);
const lines = data.lines.map(([text, rule, premises, steps, subproofs, assumes, bookkeeping, source, step]) =>
  ({text, rule, premises, steps, subproofs, assumes, bookkeeping, source, step}));

const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Variables and run-time values stand out. Everything from the theory goes in as text, never as markup.
function coloured(text) {
  return text.split(/((?<=^|[\s(])[?@$][^\s(),]+)/).map((part, i) => {
    if (i % 2 === 0 || part.startsWith("$i-")) return part;
    return element("span", {className: part.startsWith("$") ? "run-time" : "variable"}, part);
  });
}

const baseName = (file) => data.sources[file].name.split(/[/\\]/).pop();

class ProofView {
  static mostLinesOpen = 600;
  static mostStepBars = 8;

  constructor(pane, onChoose) {
    this.pane = pane;
    this.onChoose = onChoose;
    this.lit = new Map();
    this.sections = data.sections.map((section, i) => this.addSection(section, data.sections[i + 1]?.first));
    this.setAllOpen(true);
  }

  addSection({first, kind, title}, end = lines.length) {
    const heading = element("button", {className: "heading", ariaExpanded: "false"},
      element("span", {}, kind), element("code", {}, ...coloured(title)));
    const section = {first, end, heading, body: element("div", {hidden: true})};
    heading.onclick = () => this.setOpen(section, section.body.hidden);
    for (let i = first; i < end; ++i) lines[i].section = section;
    this.pane.append(element("section", {}, heading, section.body));
    return section;
  }

  setOpen(section, open) {
    if (open && !section.body.firstChild) {
      for (let i = section.first; i < section.end; ++i) section.body.append(this.makeRow(i));
    }
    section.body.hidden = !open;
    section.heading.ariaExpanded = String(open);
    section.body.parentNode.classList.toggle("open", open);
  }

  // Of a long proof, only the beginning is opened.
  setAllOpen(open) {
    for (const section of this.sections) this.setOpen(section, open && section.end <= ProofView.mostLinesOpen);
  }

  makeRow(i) {
    const line = lines[i];
    const bars = element("span", {className: "bars"});
    bars.style.setProperty("--depth", Math.min(line.steps, ProofView.mostStepBars) + line.subproofs);
    const formula = element("span", {className: "formula"}, ...coloured(line.text));
    if (line.rule === "suppose" || line.rule === "fix") {
      line.toggle = element("button", {className: "toggle", ariaExpanded: "true", ariaLabel: "Fold the subproof"});
      line.toggle.onclick = () => this.fold(i);
      formula.prepend(line.toggle);
    }
    const reason = element("span", {className: "reason"}, line.rule);
    for (const premise of line.premises) {
      reason.append(" ", element("button", {onclick: () => this.onChoose(premise), tabIndex: -1}, premise + 1));
    }
    if (line.rule === "axiom" && line.source) {
      reason.append(" ", element("span", {className: "word"}, `${baseName(line.source[0])}:${line.source[1]}`));
    }
    const number = element("span", {className: "number"}, i + 1);
    line.row = element("div", {id: `line-${i + 1}`}, number, bars, formula, reason);
    line.row.onclick = (event) => event.target.closest("button") || this.onChoose(i);
    this.restyle(i);
    return line.row;
  }

  restyle(i) {
    const {row, assumes, bookkeeping} = lines[i];
    const states = {assumes, bookkeeping, current: i === this.current, match: i === this.match};
    const classes = ["line", this.lit.get(i) ?? "", ...Object.keys(states).filter((state) => states[state])];
    if (row) row.className = classes.join(" ");
  }

  // Folds or unfolds the subproof that the line opens, or else its section.
  fold(i) {
    const {toggle, section} = lines[i];
    if (!toggle) return this.setOpen(section, section.body.hidden);
    toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
    this.hideFolded(section);
  }

  hideFolded(section) {
    let foldedDepth = Infinity;
    for (const line of lines.slice(section.first, section.end)) {
      if (line.subproofs < foldedDepth) foldedDepth = Infinity;
      line.row.hidden = foldedDepth < Infinity;
      if (!line.row.hidden && line.toggle?.ariaExpanded === "false") foldedDepth = line.subproofs;
    }
  }

  reveal(i) {
    const {section} = lines[i];
    this.setOpen(section, true);
    if (!lines[i].row.hidden) return;
    for (const {toggle} of lines.slice(section.first, i)) toggle?.setAttribute("aria-expanded", "true");
    this.hideFolded(section);
  }

  // Lights the lines, what they cite, and the axioms among that, and goes to the one that is `current`.
  light(own, current, {match, block = "nearest"} = {}) {
    const stale = [...this.lit.keys()];
    this.lit = new Map();
    for (const premise of own.flatMap((i) => lines[i].premises)) {
      this.lit.set(premise, lines[premise].rule === "axiom" ? "law" : "premise");
    }
    for (const i of own) this.lit.set(i, "own");
    Object.assign(this, {current, match});
    for (const i of own) this.reveal(i);
    for (const i of [...stale, ...this.lit.keys()]) this.restyle(i);
    lines[current].row.scrollIntoView({block});
  }

  // The next line in that direction that the outline, if it is on, does not hide.
  neighbour(direction) {
    const isOutline = this.pane.classList.contains("outline");
    let i = (this.current ?? -1) + direction;
    while (lines[i] && ((isOutline && lines[i].bookkeeping) || lines[i].row?.hidden)) i += direction;
    return lines[i] ? i : this.current;
  }
}
