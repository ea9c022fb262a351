// The work in this tab: what is open, its text, and the keeping of both.

import type { Editor } from "./editor.js";
import { MOST_SCENE_BYTES, tooLarge } from "./limits.js";
import type { Change, Job, Work } from "./messages.js";
import { type Kept, discard, newKey, store } from "./storage.js";

/** Milliseconds after the last key, when the text is tried. */
const TYPING_PAUSE = 450;
/** As many as the player keeps. */
const MOST_STEPS = 100;

const textOf = ({ content, draft }: Kept): string | undefined =>
  draft ?? (typeof content === "string" ? content : undefined);

export class Desk {
  #open?: Kept;
  /** All that this tab has opened, by the tags that the worker knows them by. */
  #known = new Map<string, Kept>();
  /** What each undo would come to, for another worker if this one has to be stopped. */
  #trail: (Work | undefined)[] = [];
  #typing?: ReturnType<typeof setTimeout>;
  #canKeep = true;

  constructor(
    private editor: Editor,
    private send: (job: Job) => void,
    private takePicture: () => string,
  ) {}

  get open(): Kept | undefined {
    return this.#open;
  }

  /** That of the open scene, even with a mistake in it. A snapshot has none. */
  get text(): string | undefined {
    return this.#open && textOf(this.#open);
  }

  /** This tab's own copy of a stored scene, if it has one that is as new. */
  own(stored: Kept): Kept {
    return [...this.#known.values()].find((kept) => kept.key === stored.key && kept.time === stored.time) ?? stored;
  }

  #tagOf(kept: Kept): string {
    const tag = [...this.#known].find(([, other]) => other === kept)?.[0] ?? newKey();
    this.#known.set(tag, kept);
    return tag;
  }

  #workOf(kept: Kept): Work {
    return { tag: this.#tagOf(kept), name: kept.name, content: kept.content };
  }

  /** With a `past` it is the first thing that a worker opens. */
  play(kept: Kept, past?: Work[]): void {
    this.flush();
    this.send({ open: this.#workOf(kept), isOwn: kept.isOwn, past });
  }

  playNew(work: Pick<Work, "name" | "content">): void {
    this.flush();
    this.send({ open: { ...work, tag: newKey() }, isOwn: false });
  }

  #store(kept: Kept, isChanged = true): Promise<void> {
    return store(kept, () => kept === this.#open, isChanged).catch(() => {
      const refusal = "this browser will not keep your work over a reload; Save (V) makes a file of it";
      if (this.#canKeep) this.send({ input: { refusal } });
      this.#canKeep = false;
    });
  }

  /** Follows what the worker has opened or built. */
  note({ work, draft, depth, isTyped, isUnsaved }: Change): void {
    const { tag, name, content } = work;
    const kept = this.#known.get(tag) ?? { key: tag, name, content, isOwn: false };
    const isChanged = typeof content === "string" ? content !== kept.content : isUnsaved || kept === this.#open;
    if (isTyped) {
      // Typing may have gone on since.
      kept.draft = this.editor.text === content ? undefined : this.editor.text;
    } else if (isChanged) {
      this.#setDraftAside(kept);
    }
    kept.content = content;
    kept.draft = draft ?? kept.draft;
    kept.isOwn ||= isUnsaved && isChanged;
    if (isChanged || !kept.picture) kept.picture = this.takePicture();

    this.#known.set(tag, kept);
    this.#trail.length = depth;
    this.#trail[depth] = typeof content === "string" ? work : undefined;
    if (depth > MOST_STEPS) this.#trail[depth - MOST_STEPS - 1] = undefined;
    const isAnother = kept !== this.#open;
    this.#open = kept;
    this.#store(kept, isChanged || isTyped);
    if (!isTyped) this.#showText(kept, isAnother);
  }

  #showText(kept: Kept, isAnother: boolean): void {
    this.editor.show(textOf(kept), isAnother);
    if (kept.draft === undefined) return;
    this.editor.reveal();
    if (kept.stopped) this.editor.mark({ message: kept.stopped });
    else this.#tryText();
  }

  /** A tool has changed the scene under text that is unfinished. */
  #setDraftAside(kept: Kept): void {
    if (kept.draft === undefined) return;
    const name = `${kept.name} (unfinished text)`;
    this.#store({ ...kept, key: newKey(), name, isOwn: true });
    this.send({ input: { notice: `The text that you were typing is under Scenes, as ${name}` } });
    kept.draft = kept.stopped = undefined;
  }

  typed(): void {
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.flush(), TYPING_PAUSE);
    if (!this.#open) return;
    Object.assign(this.#open, { draft: this.editor.text, stopped: undefined, isOwn: true });
    this.#store(this.#open);
  }

  /** Tries what has been typed at once, so that what comes next acts on it. */
  flush(): void {
    if (this.#typing === undefined) return;
    clearTimeout(this.#typing);
    this.#typing = undefined;
    this.#tryText();
  }

  #tryText(): void {
    const { text } = this.editor;
    if (text.length > MOST_SCENE_BYTES) this.editor.mark(tooLarge("this text", MOST_SCENE_BYTES));
    else if (this.#open) this.send({ retype: text, tag: this.#tagOf(this.#open) });
  }

  /** Gives a new worker the last scene that ran, and all that an undo could reach from there. */
  resume(why: string): void {
    const kept = this.#open;
    if (!kept) return;
    if (kept.draft !== undefined) {
      kept.stopped = `This text was stopped: ${why}.`;
      this.#store(kept);
    }
    const past = this.#trail.slice(0, -1).filter((work) => work !== undefined);
    this.#trail = [...past];
    this.play(kept, past);
  }

  rename(kept: Kept, name: string): Promise<void> {
    kept.name = name;
    this.send({ rename: name, tag: this.#tagOf(kept) });
    return this.#store(kept);
  }

  /** The open scene stays open, and is only taken off the list. */
  setOwn(kept: Kept, isOwn: boolean): Promise<void> {
    kept.isOwn = isOwn;
    return isOwn || kept === this.#open ? this.#store(kept) : discard(kept);
  }
}
