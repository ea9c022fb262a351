// Runs the player away from the page, which so stays alive whatever a scene does.

import type { Download, Fault, Job, Message, News, Opening, Reply, Request } from "./messages.js";
import { newKey } from "./storage.js";
import load, { Sandbox } from "./native/native.js";

const EMPTY_SCENE = "version = 1\n";

const downloads: Download[] = [];
Object.assign(globalThis, {
  offerDownload: (name: string, bytes: Uint8Array, width: number) =>
    downloads.push({ name, bytes: bytes.slice(), width }),
});

const send = (message: Message, transfer: Transferable[] = []): void => postMessage(message, { transfer });

class Runner {
  #sandbox = new Sandbox();
  /** That of the work that the page last heard of. */
  #toldRevision = -1;
  /** What the page calls each piece of work. */
  #tags = new Map<number, string>();
  #news: News[] = [];

  constructor(private memory: WebAssembly.Memory) {}

  #worksTagged(tag: string): number[] {
    return [...this.#tags].filter(([, other]) => other === tag).map(([work]) => work);
  }

  #tellOfChange(more: { isTyped?: boolean; draft?: string } = {}): void {
    const sandbox = this.#sandbox;
    if (sandbox.revision() === this.#toldRevision) return;
    this.#toldRevision = sandbox.revision();
    const tag = this.#tags.get(sandbox.work()) ?? newKey();
    this.#tags.set(sandbox.work(), tag);
    const work = { tag, name: sandbox.name(), content: sandbox.text() ?? sandbox.built() };
    this.#news.push({ work, depth: sandbox.depth(), isUnsaved: sandbox.is_unsaved(), isTyped: false, ...more });
  }

  #open({ open: { tag, name, content }, isOwn, past }: Opening): void {
    const sandbox = this.#sandbox;
    const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
    const fault: Fault | null = JSON.parse(sandbox.open(name, bytes) ?? "null");
    if (fault && !(fault.line && (isOwn || !fault.isLimit))) {
      return sandbox.handle(JSON.stringify({ refusal: fault.message }));
    }
    if (fault) sandbox.open(name, new TextEncoder().encode(EMPTY_SCENE));
    this.#tags.set(sandbox.work(), tag);
    if (past) sandbox.forget_past();
    for (const { tag, name, content } of past ?? []) {
      this.#tags.set(sandbox.remember(name, String(content), this.#worksTagged(tag)[0]), tag);
    }
    this.#tellOfChange({ draft: fault ? Sandbox.decode(bytes) : undefined });
  }

  #do(job: Job, ratio: number): void {
    const sandbox = this.#sandbox;
    if ("open" in job) {
      return this.#open(job);
    } else if ("rename" in job) {
      this.#worksTagged(job.tag).forEach((work) => sandbox.rename(work, job.rename));
    } else if ("retype" in job) {
      // Another scene may have been opened since, and the page has kept this text with its own.
      if (this.#tags.get(sandbox.work()) !== job.tag) return;
      const mistake = JSON.parse(sandbox.retype(job.retype) ?? "null");
      this.#tellOfChange({ isTyped: true });
      this.#news.push({ mistake });
    } else if (typeof job.input === "object" && "move" in job.input) {
      sandbox.handle(JSON.stringify({ move: job.input.move.map((points) => points * ratio) }));
    } else {
      sandbox.handle(JSON.stringify(job.input));
      this.#tellOfChange();
    }
  }

  answer({ jobs, seconds, size, ratio, spare }: Request): Reply {
    const sandbox = this.#sandbox;
    sandbox.resize(...size, ratio);
    jobs.forEach((job) => this.#do(job, ratio));
    this.#tellOfChange();
    const start = performance.now();
    sandbox.advance(seconds);
    const stepped = performance.now();
    const address = sandbox.draw() >>> 0;
    const length = 4 * size[0] * size[1];
    const pixels = spare?.byteLength === length ? spare : new ArrayBuffer(length);
    new Uint8Array(pixels).set(new Uint8Array(this.memory.buffer, address, length));
    const drawn = performance.now();
    return {
      pixels,
      size,
      status: JSON.parse(sandbox.status()),
      stepping: stepped - start,
      drawing: drawn - stepped,
      downloads: downloads.splice(0),
      news: this.#news.splice(0),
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
