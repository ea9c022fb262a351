// The buttons, sliders, menu and read-outs. The player says which there are, and how they stand.

import { byId, make, setAttribute, setText } from "./dom.js";
import type { Catalogue, Control, Input, Status } from "./messages.js";

const SVG = "http://www.w3.org/2000/svg";
const HELP_KEY = "?";
/** Milliseconds between changes to the figures, so that they can be read. */
const FIGURES_INTERVAL = 400;

type Send = (input: Input) => void;
type Show = (status: Status) => void;

function addButton(parent: string, control: Control, send: Send): Show {
  const icon = document.createElementNS(SVG, "svg");
  const path = icon.appendChild(document.createElementNS(SVG, "path"));
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.ariaHidden = "true";
  const label = make("span", {});
  const key = make("kbd", { ariaHidden: "true" }, control.keyName);
  const onclick = (): void => send({ key: { key: control.key } });
  const button = make("button", { title: control.hint, ariaKeyShortcuts: control.keyName, onclick }, icon, label, key);
  byId(parent).append(button);
  return (status) => {
    const isOn = status.on.includes(control.key);
    const face = control.faces[Number(isOn)];
    setText(label, face.label);
    setAttribute(path, "d", face.icon);
    button.classList.toggle("on", isOn);
    setAttribute(button, "aria-disabled", status.idle.includes(control.key));
    if (control.isSwitch) setAttribute(button, "aria-pressed", isOn);
  };
}

function addSlider({ label, hint }: Catalogue["sliders"][0], index: number, send: Send): Show {
  const id = `slider-${index}`;
  const input = make("input", { id, type: "range", min: "0", max: "1", step: "0.025" });
  input.oninput = () => send({ slide: [index, input.valueAsNumber] });
  const value = make("span", { ariaHidden: "true" });
  byId("sliders").append(make("div", { title: hint }, make("label", { htmlFor: id }, label), input, value));
  let shown: number | undefined;
  return ({ sliders }) => {
    const { position, text } = sliders[index];
    if (position !== shown && !input.matches(":active")) input.valueAsNumber = shown = position;
    setText(value, text);
    setAttribute(input, "aria-valuetext", text);
  };
}

/** The menu shows the scene's name on an entry of its own, so that choosing that scene again opens it afresh. */
function addMenu({ scenes }: Catalogue, send: Send, openOwn: () => void): Show {
  const menu = byId<HTMLSelectElement>("scenes");
  const current = make("option", { hidden: true });
  const own = make("option", { id: "own-work", hidden: true }, "What I last built");
  menu.append(...scenes.map(({ name, hint }) => make("option", { title: hint }, name)), own, current);
  menu.onchange = () => (own.selected ? openOwn() : send({ scene: menu.selectedIndex }));
  // Arrow keys go on from where they were, so the entry stays chosen for as long as the menu has the focus.
  return ({ scene }) => {
    setText(current, scene);
    if (!current.selected && document.activeElement !== menu) current.selected = true;
    if (document.title !== `${scene} · Jostle`) document.title = `${scene} · Jostle`;
  };
}

function addHelp(catalogue: Catalogue, send: Send): Show {
  const help = byId<HTMLDialogElement>("help");
  const controls = [...catalogue.tools, ...catalogue.actions, ...catalogue.views];
  const rows = controls.map(({ faces, keyName, hint }) => [`${faces[0].label} (${keyName})`, hint]);
  for (const [keys, meaning] of [...rows, ...catalogue.moreKeys]) {
    byId("keys").append(make("dt", {}, keys), make("dd", {}, meaning));
  }
  let isWanted = false;
  help.onclose = () => isWanted && send({ key: { key: HELP_KEY } });
  return (status) => {
    if (isWanted === status.on.includes(HELP_KEY)) return;
    isWanted = !isWanted;
    if (isWanted) help.showModal();
    else help.close();
  };
}

function addCards(): Show {
  let figuresAt = 0;
  return (status) => {
    if (performance.now() - figuresAt > FIGURES_INTERVAL || status.on.includes(" ")) {
      figuresAt = performance.now();
      setText(byId("figures"), status.figures);
      setText(byId("pace"), status.pace);
    }
    setText(byId("finding"), status.finding.join("\n"));
    setText(byId("notice"), status.notice);
    setText(byId("fault"), status.fault);
  };
}

/** Returns what brings them all up to date. */
export function addWidgets(catalogue: Catalogue, send: Send, openOwn: () => void): Show {
  const groups = ["tools", "actions", "views"] as const;
  const shows = [
    ...groups.flatMap((group) => catalogue[group].map((control) => addButton(group, control, send))),
    ...catalogue.sliders.map((slider, index) => addSlider(slider, index, send)),
    addMenu(catalogue, send, openOwn),
    addHelp(catalogue, send),
    addCards(),
  ];
  return (status) => shows.forEach((show) => show(status));
}
