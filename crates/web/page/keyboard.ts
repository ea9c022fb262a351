// Keys, wherever on the page they are not meant for something else.

import type { Input } from "./messages.js";

/** What a US keyboard types at these keys, without Shift and with it. */
const PUNCTUATION: Record<string, string> = { BracketLeft: "[{", BracketRight: "]}", Comma: ",<", Period: ".>" };
/** The keys that a control with the focus has a use of its own for. */
const CONTROLS_OWN = /^(Arrow|Enter$| $)/;

const DRIVING = ["ArrowLeft", "ArrowRight"];

/** On a layout without Latin letters, a key means the letter that it also carries. */
function latin({ key, code, shiftKey }: KeyboardEvent): string {
  if (key.charCodeAt(0) < 128) return key;
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? PUNCTUATION[code]?.[Number(shiftKey)] ?? key;
}

export function listenToKeys(canvas: HTMLCanvasElement, send: (input: Input) => void): void {
  document.onkeydown = (event) => {
    const target = event.target as Element;
    const key = latin(event);
    // AltGr comes as Control and Alt together, and types a plain character.
    const isAltGr = event.getModifierState("AltGraph");
    const control = (event.ctrlKey || event.metaKey) && !isAltGr;
    const isSave = control && /^s$/i.test(key);
    const isForPicture = target === canvas || target === document.body;
    const isTyping = target.closest("#editor, dialog") !== null;
    if (!isSave && (isTyping || (event.altKey && !isAltGr) || (!isForPicture && CONTROLS_OWN.test(key)))) return;
    if (CONTROLS_OWN.test(key) || isSave || (control && /^[yz]$/i.test(key))) event.preventDefault();
    send({ key: { key, shift: event.shiftKey, control, repeat: event.repeat } });
  };
  document.onkeyup = ({ key }) => DRIVING.includes(key) && send({ keyUp: key });
  onblur = () => DRIVING.forEach((key) => send({ keyUp: key }));

  // After a click the keys go back to the picture, or Space would press the same button again.
  let isPointing = false;
  document.addEventListener("pointerdown", () => canvas.classList.toggle("quiet", (isPointing = true)));
  document.addEventListener("keydown", (event) => {
    isPointing = false;
    if (event.key === "Tab") canvas.classList.remove("quiet");
  });
  const giveBack = (event: Event, controls: string): void => {
    if (isPointing && (event.target as Element).closest(controls)) canvas.focus();
  };
  document.addEventListener("click", (event) => giveBack(event, "header button, aside button, main button"), {
    capture: true,
  });
  document.addEventListener("change", (event) => giveBack(event, "aside input"));
  document.addEventListener("close", () => canvas.focus(), { capture: true });
}
