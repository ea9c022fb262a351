// What passes between the page and its worker. `sandbox/src/messages.rs` has the same shapes.

export type Pair = [number, number];

export type Input =
  | "leave"
  | "interrupt"
  | "letGo"
  | { press: string }
  | { keyUp: string }
  | { move: Pair }
  | { tool: boolean }
  | { pan: boolean }
  | { scroll: number }
  | { key: { key: string; shift?: boolean; control?: boolean; repeat?: boolean } }
  | { shift: Pair }
  | { zoom: number }
  | { slide: Pair }
  | { scene: number }
  | { notice: string }
  | { refusal: string };

/** A scene or a snapshot. */
export interface Work {
  /** It stays the same through all that is built on it. */
  tag: string;
  name: string;
  content: string | Uint8Array;
}

export interface Opening {
  open: Work;
  /** Whether its text is to be shown even if it is over a limit. */
  isOwn: boolean;
  /** If it is the first: all that undo comes to, the oldest first. */
  past?: Work[];
}

export type Job = { input: Input } | Opening | { retype: string; tag: string } | { rename: string; tag: string };

/** Something has been opened or built. */
export interface Change {
  work: Work;
  /** The text that was opened, if it has a mistake. The work is then empty. */
  draft?: string;
  /** How many changes lie behind it. */
  depth: number;
  isTyped: boolean;
  isUnsaved: boolean;
}

/** That, or what has come of some typing. */
export type News = Change | { mistake: Fault | null };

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
  isLimit?: boolean;
}

export interface Status {
  scene: string;
  frame: number;
  /** The labels of the buttons that are on, and of those that have nothing to do. */
  on: string[];
  idle: string[];
  /** Those that are offered, and whether each is on. */
  options: Partial<Record<string, boolean>>;
  canDrive: boolean;
  sliders: { index: number; position: number; text: string }[];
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
  news: News[];
}

export interface Control {
  keyName: string;
  hint: string;
  isSwitch: boolean;
  /** When it is off, and when it is on. */
  faces: { label: string; icon: string }[];
}

export interface Catalogue {
  tools: Control[];
  options: Control[];
  actions: Control[];
  views: Control[];
  moreKeys: [string, string][];
  sliders: { label: string; hint: string }[];
  scenes: { name: string; hint: string }[];
}

export type Message = { ready: Catalogue } | { reply: Reply } | { crash: string };
