// What is still there after a reload.

import type { Work } from "./messages.js";

export interface Kept {
  /** What is open. */
  current?: Work;
  /** What was last built on. Opening something else leaves it alone. */
  own?: Work;
  /** Typing that has not become a scene. */
  draft?: string;
}

const STORE = "kept";

function answer<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

let database: Promise<IDBDatabase> | undefined;

async function store(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  if (!database) {
    const opening = indexedDB.open("jostle");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = answer(opening);
  }
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

export async function recall<Key extends keyof Kept>(key: Key): Promise<Kept[Key]> {
  return answer((await store("readonly")).get(key));
}

export async function keep(changes: Kept): Promise<void> {
  const kept = await store("readwrite");
  Object.entries(changes).forEach(([key, value]) => kept.put(value, key));
  kept.transaction.commit();
  await new Promise((resolve, reject) => {
    kept.transaction.oncomplete = resolve;
    kept.transaction.onabort = () => reject(kept.transaction.error);
  });
}
