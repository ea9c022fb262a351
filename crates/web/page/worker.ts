// Runs the player away from the page, which so stays alive whatever a scene does.

import type { Download, Fault, Job, Message, Reply, Request } from "./messages.js";
import load, { Sandbox } from "./native/native.js";

const downloads: Download[] = [];
Object.assign(globalThis, {
  offerDownload: (name: string, bytes: Uint8Array, width: number) =>
    downloads.push({ name, bytes: bytes.slice(), width }),
});

const send = (message: Message, transfer: Transferable[] = []): void => postMessage(message, { transfer });

class Runner {
  #sandbox = new Sandbox();
  /** That of the work that the page last heard of, and that which typing last made. */
  #toldRevision = -1;
  #typedRevision = -1;

  constructor(private memory: WebAssembly.Memory) {}

  /** Returns what came of typing, if that is what it was. */
  #do(job: Job, ratio: number): Fault | null | undefined {
    const sandbox = this.#sandbox;
    if ("retype" in job) {
      const fault = sandbox.retype(job.retype);
      if (!fault) this.#typedRevision = sandbox.revision();
      return JSON.parse(fault ?? "null");
    } else if ("open" in job) {
      const { name, content } = job.open;
      const fault = sandbox.open(name, typeof content === "string" ? new TextEncoder().encode(content) : content);
      if (fault) sandbox.handle(JSON.stringify({ refusal: JSON.parse(fault).message }));
      if (job.isFirst) sandbox.forget_past();
    } else if (typeof job.input === "object" && "move" in job.input) {
      sandbox.handle(JSON.stringify({ move: job.input.move.map((points) => points * ratio) }));
    } else {
      sandbox.handle(JSON.stringify(job.input));
    }
  }

  #changedWork(name: string): Reply["work"] {
    const revision = this.#sandbox.revision();
    if (revision === this.#toldRevision) return;
    this.#toldRevision = revision;
    const content = this.#sandbox.text() ?? this.#sandbox.built();
    return { name, content, isTyped: revision === this.#typedRevision };
  }

  answer({ jobs, seconds, size, ratio, spare }: Request): Reply {
    const sandbox = this.#sandbox;
    sandbox.resize(...size, ratio);
    const mistake = jobs.map((job) => this.#do(job, ratio)).findLast((outcome) => outcome !== undefined);
    const start = performance.now();
    sandbox.advance(seconds);
    const stepped = performance.now();
    const address = sandbox.draw() >>> 0;
    const length = 4 * size[0] * size[1];
    const pixels = spare?.byteLength === length ? spare : new ArrayBuffer(length);
    new Uint8Array(pixels).set(new Uint8Array(this.memory.buffer, address, length));
    const drawn = performance.now();
    const status = JSON.parse(sandbox.status());
    return {
      pixels,
      size,
      status,
      stepping: stepped - start,
      drawing: drawn - stepped,
      downloads: downloads.splice(0),
      work: this.#changedWork(status.scene),
      mistake,
    };
  }
}

async function start(): Promise<void> {
  const runner = new Runner(
    (await load({ module_or_path: new URL("./native/native_bg.wasm", import.meta.url) })).memory,
  );
  onmessage = ({ data }: MessageEvent<Request>) => {
    const reply = runner.answer(data);
    send({ reply }, [reply.pixels]);
  };
  send({ ready: JSON.parse(Sandbox.catalogue()) });
}

start().catch((error: unknown) => send({ crash: String(error) }));
