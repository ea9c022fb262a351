// The buttons, sliders and read-outs. The player says which there are, and how they stand.

import { byId, make, setAttribute, setText } from "./dom.js";
import type { Catalogue, Control, Input, Status } from "./messages.js";

const SVG = "http://www.w3.org/2000/svg";
/** Milliseconds between changes to the figures, so that they can be read. */
const FIGURES_INTERVAL = 400;

type Send = (input: Input) => void;
type Show = (status: Status) => void;

function setHidden(element: HTMLElement, isHidden: boolean): void {
  if (element.hidden !== isHidden) element.hidden = isHidden;
}

/** An option is shown only while the player offers it. */
function addButton(parent: string, control: Control, send: Send): Show {
  const name = control.faces[0].label;
  const icon = document.createElementNS(SVG, "svg");
  const path = icon.appendChild(document.createElementNS(SVG, "path"));
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.ariaHidden = "true";
  const label = make("span", {});
  const key = make("kbd", { ariaHidden: "true" }, control.keyName);
  const onclick = (): void => send({ press: name });
  const button = make("button", { title: control.hint, ariaKeyShortcuts: control.keyName, onclick }, icon, label, key);
  byId(parent).append(button);
  return (status) => {
    const isOn = parent === "options" ? status.options[name] : status.on.includes(name);
    setHidden(button, isOn === undefined);
    const face = control.faces[isOn ? 1 : 0];
    setText(label, face.label);
    setAttribute(path, "d", face.icon);
    button.classList.toggle("on", isOn === true);
    setAttribute(button, "aria-disabled", status.idle.includes(name));
    if (control.isSwitch) setAttribute(button, "aria-pressed", isOn === true);
  };
}

function addSlider({ label, hint }: Catalogue["sliders"][0], index: number, send: Send): Show {
  const id = `slider-${index}`;
  const input = make("input", { id, type: "range", min: "0", max: "1", step: "0.025" });
  input.oninput = () => send({ slide: [index, input.valueAsNumber] });
  input.onchange = () => send("letGo");
  const value = make("span", { ariaHidden: "true" });
  const row = make("div", { title: hint }, make("label", { htmlFor: id }, label), input, value);
  byId("sliders").append(row);
  let shown: number | undefined;
  return ({ sliders }) => {
    const slider = sliders.find((slider) => slider.index === index);
    setHidden(row, !slider);
    if (!slider) return;
    const { position, text } = slider;
    if (position !== shown && !input.matches(":active")) input.valueAsNumber = shown = position;
    setText(value, text);
    setAttribute(input, "aria-valuetext", text);
  };
}

/** A small screen shows one part of the controls at a time, and a selection's sliders when that is made. */
function addTabs(): Show {
  const tabs = [...byId("tabs").querySelectorAll("button")];
  const choose = (part: string): void => {
    byId("controls").dataset.shown = part;
    tabs.forEach((tab) => setAttribute(tab, "aria-pressed", tab.value === part));
  };
  tabs.forEach((tab) => (tab.onclick = () => choose(tab.value)));
  let wasSelecting: boolean | undefined;
  return ({ options, sliders }) => {
    const isSelecting = "Delete" in options && sliders.length > 0;
    if (isSelecting !== wasSelecting) choose(isSelecting ? "sliders" : "tools");
    wasSelecting = isSelecting;
  };
}

/** They stand in for the arrow keys under a finger. */
function addPedals(send: Send): Show {
  for (const pedal of byId("pedals").querySelectorAll("button")) {
    pedal.onpointerdown = () => send({ key: { key: pedal.value } });
    pedal.onpointerup = pedal.onpointerleave = pedal.onpointercancel = () => send({ keyUp: pedal.value });
    pedal.oncontextmenu = (event) => event.preventDefault();
  }
  return ({ canDrive }) => setHidden(byId("pedals"), !canDrive);
}

function addHelp(catalogue: Catalogue, send: Send): Show {
  const help = byId<HTMLDialogElement>("help");
  const controls = [...catalogue.tools, ...catalogue.options, ...catalogue.actions, ...catalogue.views];
  const rows = controls.map(({ faces, keyName, hint }): [string, string] => [
    faces[0].label + (keyName && ` (${keyName})`),
    hint,
  ]);
  for (const [keys, meaning] of new Map([...rows, ...catalogue.moreKeys])) {
    byId("keys").append(make("dt", {}, keys), make("dd", {}, meaning));
  }
  let isWanted = false;
  help.onclose = () => isWanted && send({ press: "Help" });
  return (status) => {
    if (isWanted === status.on.includes("Help")) return;
    isWanted = !isWanted;
    if (isWanted) help.showModal();
    else help.close();
  };
}

function addCards(): Show {
  let figuresAt = 0;
  return (status) => {
    if (performance.now() - figuresAt > FIGURES_INTERVAL || status.on.includes("Pause")) {
      figuresAt = performance.now();
      setText(byId("figures"), status.figures);
      setText(byId("pace"), status.pace);
    }
    setText(byId("finding"), status.finding.join("\n"));
    setText(byId("notice"), status.notice);
    setText(byId("fault"), status.fault);
    setText(byId("scene"), status.scene);
    if (document.title !== `${status.scene} · Jostle`) document.title = `${status.scene} · Jostle`;
  };
}

/** Returns what brings them all up to date. */
export function addWidgets(catalogue: Catalogue, send: Send): Show {
  const groups = ["tools", "options", "actions", "views"] as const;
  const shows = [
    ...groups.flatMap((group) => catalogue[group].map((control) => addButton(group, control, send))),
    ...catalogue.sliders.map((slider, index) => addSlider(slider, index, send)),
    addTabs(),
    addPedals(send),
    addHelp(catalogue, send),
    addCards(),
  ];
  return (status) => shows.forEach((show) => show(status));
}
