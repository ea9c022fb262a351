// Keeps the worker going at the screen's pace, and paints what it draws.

import { MOST_SECONDS } from "./limits.js";
import type { Catalogue, Job, Message, Pair, Reply, Request } from "./messages.js";

/** A longer gap between two refreshes is a hidden tab or a sleeping machine. None of it is caught up on. */
const LONGEST_GAP = 0.25;
/** A paused scene that nothing has touched for this many seconds is not drawn again. */
const REST_AFTER = 15;
const MOST_PIXELS = 8_000_000;
/** A sharp screen gets fewer pixels while a frame takes more milliseconds than the first, and more below the second. */
const [TOO_SLOW, ROOM_TO_SPARE] = [15, 12];
const FRAMES_TO_JUDGE = 45;

export interface Listener {
  ready(catalogue: Catalogue): void;
  reply(reply: Reply): void;
  /** The worker has been stopped, with all that it held. */
  stopped(why: string): void;
}

export class Engine {
  #worker?: Worker;
  #jobs: Job[] = [];
  #state: "starting" | "idle" | "busy" = "starting";
  #spare?: ArrayBuffer;
  #lastTick = 0;
  /** Seconds: not yet passed on, spent waiting for the worker, and spent paused and untouched. */
  #due = 0;
  #waited = 0;
  #rested = 0;
  #isPaused = false;
  /** The picture's size in points, the most pixels for each, and what the last frames took. */
  #points: Pair = [1, 1];
  #sharpness = Infinity;
  #costs: Pair[] = [];

  constructor(
    private canvas: HTMLCanvasElement,
    private listener: Listener,
  ) {
    new ResizeObserver(([{ contentRect }]) => {
      this.#points = [contentRect.width, contentRect.height];
      this.#rested = 0;
    }).observe(canvas);
    requestAnimationFrame(this.#tick);
  }

  start(): void {
    this.#worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }: MessageEvent<Message>) => this.#hear(data);
    this.#worker.onerror = (event) => this.#stop(event.message || "its files could not be loaded");
  }

  send(job: Job): void {
    this.#jobs.push(job);
    this.#rested = 0;
  }

  #stop(why: string): void {
    this.#worker?.terminate();
    this.#state = "starting";
    this.#jobs = [];
    this.listener.stopped(why);
  }

  #tick = (now: number): void => {
    requestAnimationFrame(this.#tick);
    const gap = (now - this.#lastTick) / 1000;
    const seconds = gap > LONGEST_GAP ? 1 / 60 : gap;
    this.#lastTick = now;
    this.#rested = this.#isPaused ? this.#rested + seconds : 0;
    if (this.#state === "starting" || (this.#state === "idle" && this.#rested > REST_AFTER)) return;
    this.#due += seconds;
    this.#waited += seconds;
    if (this.#state === "idle") {
      this.#ask();
    } else if (this.#waited > MOST_SECONDS) {
      this.#stop(`it took longer than the page's limit of ${MOST_SECONDS} seconds to load or to step a frame`);
    }
  };

  #ratio(): number {
    const [width, height] = this.#points;
    return Math.min(devicePixelRatio, this.#sharpness, Math.sqrt(MOST_PIXELS / (width * height)));
  }

  #ask(): void {
    const ratio = this.#ratio();
    const size = this.#points.map((points) => Math.max(1, Math.round(points * ratio))) as Pair;
    const request: Request = { jobs: this.#jobs.splice(0), seconds: this.#due, size, ratio, spare: this.#spare };
    this.#worker?.postMessage(request, this.#spare ? [this.#spare] : []);
    this.#spare = undefined;
    this.#state = "busy";
    this.#due = this.#waited = 0;
  }

  #hear(message: Message): void {
    if ("crash" in message) return this.#stop(message.crash);
    this.#state = "idle";
    if ("ready" in message) return this.listener.ready(message.ready);
    const { reply } = message;
    // If a refresh has gone by in the meantime, the next frame is begun before this one is painted.
    if (this.#due > 0) this.#ask();
    this.#paint(reply);
    this.#isPaused = reply.status.on.includes("Pause");
    this.#judge(reply);
    this.listener.reply(reply);
  }

  #paint({ pixels, size: [width, height] }: Reply): void {
    const canvas = this.canvas;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("2d", { alpha: false })?.putImageData(new ImageData(new Uint8ClampedArray(pixels), width), 0, 0);
    this.#spare = pixels;
  }

  #judge(reply: Reply): void {
    if (this.#costs.push([reply.stepping, reply.drawing]) < FRAMES_TO_JUDGE) return;
    const costs = this.#costs.splice(0);
    const [stepping, drawing] = [0, 1].map((part) => costs.reduce((sum, cost) => sum + cost[part], 0) / costs.length);
    const ratio = this.#ratio();
    if (stepping + drawing > TOO_SLOW && drawing > stepping / 4 && !this.#isPaused) {
      this.#sharpness = Math.max(1, ratio - 0.5);
    } else if (this.#isPaused || stepping + drawing * (1 + 0.5 / ratio) ** 2 < ROOM_TO_SPARE) {
      this.#sharpness = ratio + 0.5;
    }
  }
}
