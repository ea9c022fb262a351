// Mouse, pen and fingers on the picture.

import type { Input, Pair } from "./messages.js";

/** How many notches of a wheel one pixel, line and page are. */
const NOTCHES = [1 / 100, 1 / 3, 3];

export function listenToPointers(canvas: HTMLCanvasElement, send: (input: Input) => void): void {
  const fingers = new Map<number, Pair>();
  /** From when a second finger lands until the last one lifts. */
  let isPinching = false;
  const placeOf = (event: MouseEvent): Pair => [event.offsetX, event.offsetY];
  const button = (event: PointerEvent, isDown: boolean): Input =>
    event.button === 0 && !event.altKey ? { tool: isDown } : { pan: isDown };

  function pinch(from: Pair, to: Pair, other: Pair): void {
    const gap = ([x, y]: Pair): number => Math.max(1, Math.hypot(x - other[0], y - other[1]));
    send({ shift: [(to[0] - from[0]) / 2, (to[1] - from[1]) / 2] });
    send({ move: [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2] });
    send({ zoom: gap(to) / gap(from) });
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") fingers.set(event.pointerId, placeOf(event));
    if (fingers.size > 1) {
      isPinching = true;
      return send("interrupt");
    }
    send({ move: placeOf(event) });
    send(button(event, true));
  };

  canvas.onpointermove = (event) => {
    const from = fingers.get(event.pointerId);
    if (from) fingers.set(event.pointerId, placeOf(event));
    if (!isPinching) return send({ move: placeOf(event) });
    const other = [...fingers].find(([id]) => id !== event.pointerId);
    if (from && other) pinch(from, placeOf(event), other[1]);
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    fingers.delete(event.pointerId);
    // The browser tells only of the last button to go up.
    send(event.type === "pointercancel" ? "interrupt" : { tool: false });
    send({ pan: false });
    isPinching &&= fingers.size > 0;
  };

  canvas.onpointerleave = () => send("leave");
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      send({ move: placeOf(event) });
      send({ scroll: -event.deltaY * NOTCHES[event.deltaMode] });
    },
    { passive: false },
  );
}
