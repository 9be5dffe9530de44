// Pasted images wait here, in IndexedDB, from the paste until the daemon has their ask.

const STORE = "images";

/** Also holds them when IndexedDB cannot. */
const inMemory = new Map<string, Blob>();
let database: Promise<IDBDatabase> | undefined;

function settled<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

function open(): Promise<IDBDatabase> {
  const request = indexedDB.open("rabbithole");
  request.addEventListener("upgradeneeded", () => request.result.createObjectStore(STORE));
  return settled(request);
}

async function withStore<T>(
  mode: IDBTransactionMode,
  act: (store: IDBObjectStore) => IDBRequest<T>,
): Promise<T | undefined> {
  try {
    database ??= open();
    return await settled(act((await database).transaction(STORE, mode).objectStore(STORE)));
  } catch {
    return undefined;
  }
}

export async function storeImage(name: string, image: Blob): Promise<void> {
  inMemory.set(name, image);
  await withStore("readwrite", (store) => store.put(image, name));
}

export async function loadImage(name: string): Promise<Blob | undefined> {
  return inMemory.get(name) ?? withStore<Blob | undefined>("readonly", (store) => store.get(name));
}

export async function forgetImages(names: readonly string[]): Promise<void> {
  for (const name of names) inMemory.delete(name);
  await Promise.all(names.map((name) => withStore("readwrite", (store) => store.delete(name))));
}
