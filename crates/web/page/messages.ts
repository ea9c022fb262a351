// What passes between the page and its worker. `sandbox/src/messages.rs` has the same shapes.

export type Pair = [number, number];

export type Input =
  | "leave"
  | "cancel"
  | { move: Pair }
  | { tool: boolean }
  | { pan: boolean }
  | { scroll: number }
  | { key: { key: string; shift?: boolean; control?: boolean; repeat?: boolean } }
  | { shift: Pair }
  | { zoom: number }
  | { slide: Pair }
  | { scene: number }
  | { refusal: string };

/** A scene or a snapshot. */
export interface Work {
  name: string;
  content: string | Uint8Array;
}

/** The first thing opened is not a step to undo. */
export type Job = { input: Input } | { open: Work; isFirst?: boolean } | { retype: string };

export interface Request {
  jobs: Job[];
  seconds: number;
  /** The picture's pixels, and how many of them make one point of the screen. */
  size: Pair;
  ratio: number;
  /** The last picture's memory, to draw into again. */
  spare?: ArrayBuffer;
}

export interface Fault {
  message: string;
  line?: number | null;
}

export interface Status {
  scene: string;
  frame: number;
  isUnsaved: boolean;
  /** The keys of the buttons that are on, and of those that have nothing to do. */
  on: string;
  idle: string;
  sliders: { position: number; text: string }[];
  figures: string;
  pace: string | null;
  fault: string | null;
  notice: string | null;
  finding: string[];
}

/** With a width, the bytes are a picture's pixels. */
export interface Download {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
  width: number;
}

export interface Reply {
  pixels: ArrayBuffer;
  size: Pair;
  status: Status;
  /** Milliseconds. */
  stepping: number;
  drawing: number;
  downloads: Download[];
  /** What was built, if that has changed, and whether by typing. */
  work?: Work & { isTyped: boolean };
  /** What came of the last typing, if there was any. */
  mistake?: Fault | null;
}

export interface Control {
  key: string;
  keyName: string;
  hint: string;
  isSwitch: boolean;
  /** When it is off, and when it is on. */
  faces: { label: string; icon: string }[];
}

export interface Catalogue {
  tools: Control[];
  actions: Control[];
  views: Control[];
  moreKeys: [string, string][];
  sliders: { label: string; hint: string }[];
  scenes: { name: string; hint: string }[];
}

export type Message = { ready: Catalogue } | { reply: Reply } | { crash: string };
