// Most of a long scene is the places of poured balls. As steps from one to the next, they take half the room in a link.

/** Neither is ever in a scene. */
const [START, END] = ["\x01", "\x02"];
const LIST = /^points = \[\n(?: {4}\[[^\n]*\n)+\]/gm;
const PACKED_LIST = new RegExp(`${START}([\\d ,;.e+-]*)${END}`, "g");
const ON_A_LINE = 4;
/** The steps that the player rounds to, largest first. */
const STEPS = Array.from({ length: 13 }, (_, index) =>
  [5, 2, 1].map((times) => Number(`${times}e${6 - index}`)),
).flat();

function listFrom(packed: string): string {
  const [step, moves] = packed.split(";");
  const place = [0, 0];
  const points = moves.split(" ").map((move) => {
    move.split(",").forEach((part, axis) => (place[axis] += Number(part)));
    return `[${place.map((steps) => Number((steps * Number(step)).toPrecision(12))).join(", ")}]`;
  });
  const lines = [];
  for (let first = 0; first < points.length; first += ON_A_LINE) {
    lines.push(`    ${points.slice(first, first + ON_A_LINE).join(", ")},\n`);
  }
  return `points = [\n${lines.join("")}]`;
}

/** A list that would not come back letter for letter is left as it is. */
function packList(list: string): string {
  const numbers = list.match(/-?[\d.]+/g)?.map(Number) ?? [];
  const isOnMarks = (step: number): boolean =>
    numbers.every((number) => Number((Math.round(number / step) * step).toPrecision(12)) === number);
  const step = STEPS.find(isOnMarks) ?? 1;
  const marks = numbers.map((number) => Math.round(number / step));
  const moves = [];
  for (let at = 0; at < marks.length; at += 2) {
    const [across, up] = [at, at + 1].map((index) => marks[index] - (marks[index - 2] ?? 0));
    moves.push(up ? `${across},${up}` : `${across}`);
  }
  const packed = `${step};${moves.join(" ")}`;
  return listFrom(packed) === list ? START + packed + END : list;
}

export const pack = (text: string): string => text.replace(LIST, packList);
export const unpack = (text: string): string => text.replace(PACKED_LIST, (_, packed) => listFrom(packed));
