// The scenes that this browser keeps. Every tab shares them, and each remembers which it has open.

export interface Kept {
  key: string;
  name: string;
  /** The last scene that ran, or a snapshot. */
  content: string | Uint8Array;
  /** Text that has not become a scene, and why it is not to be tried again by itself. */
  draft?: string;
  stopped?: string;
  /** The address of a small picture. */
  picture?: string;
  /** When it was stored, in milliseconds. It is missing until then. */
  time?: number;
  /** Whether it has been built on. Others are kept only for a reload. */
  isOwn: boolean;
}

const STORE = "kept";
const PREFIX = "scene/";
const SCENES = IDBKeyRange.bound(PREFIX, `${PREFIX}\uffff`);
/** Holds the key of the open scene: in the store for new tabs, and in each tab's own storage. */
const OPEN = "open";
/** Holds, in a tab's own storage, the scenes that were on their way into the store when the page was left. */
const UNFINISHED = "unfinished";
/** How many scenes are kept that nobody has built on. */
const VISITED = 8;

export const newKey = (): string => PREFIX + crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

function answer<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

let database: Promise<IDBDatabase> | undefined;

/** All of the work is one transaction, so no other tab comes between its steps. */
async function withStore<T>(work: (store: IDBObjectStore) => Promise<T>): Promise<T> {
  if (!database) {
    const opening = indexedDB.open("jostle");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = answer(opening);
  }
  const transaction = (await database).transaction(STORE, "readwrite");
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return (await Promise.all([work(transaction.objectStore(STORE)), done]))[0];
}

async function newestFirst(store: IDBObjectStore): Promise<Kept[]> {
  const all: Kept[] = await answer(store.getAll(SCENES));
  return all.sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
}

/** The first page had three slots: `current`, `own`, and the `draft` of the first. */
async function migrate(store: IDBObjectStore): Promise<void> {
  const slots = ["own", "current", "draft"];
  const [own, current, draft] = await Promise.all(slots.map((slot) => answer(store.get(slot))));
  const isRepeated = typeof own?.content === "string" && own.content === current?.content;
  for (const work of [isRepeated ? undefined : own, current].filter(Boolean)) {
    const kept: Kept = { ...work, key: newKey(), time: Date.now(), isOwn: true };
    store.put(work === current ? { ...kept, draft } : kept, kept.key);
    store.put(kept.key, OPEN);
  }
  slots.forEach((slot) => store.delete(slot));
}

/** What this tab had open, or else what any had last. */
export async function recall(): Promise<Kept | undefined> {
  await finishStoring();
  return withStore(async (store) => {
    await migrate(store);
    const all = await newestFirst(store);
    const keys = [sessionStorage.getItem(OPEN), await answer(store.get(OPEN))];
    const open = keys.map((key) => all.find((kept) => kept.key === key)).find(Boolean);
    const visited = all.filter((kept) => !kept.isOwn && kept !== open);
    visited.slice(VISITED).forEach((kept) => store.delete(kept.key));
    return open;
  });
}

export async function ownScenes(): Promise<Kept[]> {
  return (await withStore(newestFirst)).filter((kept) => kept.isOwn);
}

/** A scene for each transaction of `store` that has not ended. */
const storing: Kept[] = [];

/** If another tab has changed it meanwhile, both stay: this one gets a new key. */
export function store(kept: Kept, isOpen: () => boolean, isChanged = true): Promise<void> {
  storing.push(kept);
  return withStore(async (store) => {
    const stored: Kept | undefined = await answer(store.get(kept.key));
    if (isChanged || stored?.time !== kept.time || !stored) {
      if ((stored?.time ?? 0) > (kept.time ?? 0)) kept.key = newKey();
      kept.time = Math.max(Date.now(), (kept.time ?? 0) + 1);
      store.put(kept, kept.key);
    }
    if (!isOpen()) return;
    store.put(kept.key, OPEN);
    sessionStorage.setItem(OPEN, kept.key);
  }).finally(() => storing.splice(storing.indexOf(kept), 1));
}

/** Leaving the page aborts its transactions. The tab's own storage is written at once, though only with text. */
export function leave(open: Kept | undefined): void {
  if (open) sessionStorage.setItem(OPEN, open.key);
  const unfinished = [...new Set(storing)].filter((kept) => typeof kept.content === "string");
  sessionStorage.setItem(UNFINISHED, JSON.stringify(unfinished));
}

async function finishStoring(): Promise<void> {
  for (const kept of JSON.parse(sessionStorage.getItem(UNFINISHED) ?? "[]")) {
    const isOpen = kept.key === sessionStorage.getItem(OPEN);
    await store(kept, () => isOpen);
  }
  sessionStorage.removeItem(UNFINISHED);
}

export function discard(kept: Kept): Promise<void> {
  return withStore((store) => answer(store.delete(kept.key)));
}
