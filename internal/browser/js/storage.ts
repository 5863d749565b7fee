// Copying an origin's storage from one context to another.

interface Index {
  name: string;
  keyPath: string | string[];
  unique: boolean;
  multiEntry: boolean;
}

interface Store {
  name: string;
  keyPath: string | string[] | null;
  autoIncrement: boolean;
  indexes: Index[];
  keys: IDBValidKey[];
  values: unknown[];
}

interface Database {
  name: string;
  version: number;
  stores: Store[];
}

interface Saved {
  local: [string, string][];
  session: [string, string][];
  databases: Database[];
}

function result<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

async function saveStore(store: IDBObjectStore): Promise<Store> {
  const indexes = [...store.indexNames].map((indexName) => {
    const { name, keyPath, unique, multiEntry } = store.index(indexName);
    return { name, keyPath, unique, multiEntry };
  });
  const [keys, values] = await Promise.all([result(store.getAllKeys()), result<unknown[]>(store.getAll())]);
  return { name: store.name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, keys, values };
}

async function saveDatabase({ name = "" }: IDBDatabaseInfo): Promise<Database> {
  const database = await result(indexedDB.open(name));
  const stores = await Promise.all([...database.objectStoreNames].map((each) => saveStore(database.transaction(each).objectStore(each))));
  database.close();
  return { name, version: database.version, stores };
}

export async function saveStorage(): Promise<Saved | null> {
  const databases = await Promise.all((await indexedDB.databases()).map(saveDatabase));
  const saved = { local: Object.entries<string>(localStorage), session: Object.entries<string>(sessionStorage), databases };
  return saved.local.length + saved.session.length + databases.length > 0 ? saved : null;
}

export function itemsUpTo(length: number): { name: string; value: string }[] {
  const items = [...Object.entries<string>(localStorage), ...Object.entries<string>(sessionStorage)];
  return items.filter(([, value]) => value.length <= length).map(([name, value]) => ({ name, value }));
}

async function restoreDatabase({ name, version, stores }: Database): Promise<void> {
  const opening = indexedDB.open(name, version);
  opening.addEventListener("upgradeneeded", () => {
    for (const saved of stores) {
      const store = opening.result.createObjectStore(saved.name, saved);
      for (const index of saved.indexes) store.createIndex(index.name, index.keyPath, index);
      saved.values.forEach((value, i) => store.put(value, saved.keyPath === null ? saved.keys[i] : undefined));
    }
  });
  (await result(opening)).close();
}

export async function restoreStorage(saved: Saved): Promise<void> {
  for (const [key, value] of saved.local) localStorage.setItem(key, value);
  for (const [key, value] of saved.session) sessionStorage.setItem(key, value);
  await Promise.all(saved.databases.map(restoreDatabase));
}

/** Forgets what belongs to the tab, and not to the origin. */
export function wipeTab(): void {
  sessionStorage.clear();
  localStorage.clear();
  window.name = "";
}

const isUnanswered = (address: string, cache: RequestCache): Promise<boolean> =>
  fetch(address, { cache, mode: "same-origin", redirect: "manual" }).then(() => false, () => true);

/** Drops the cache's entries for the addresses, and tells whether they are gone. The tab must be offline. */
export async function evict(addresses: string[]): Promise<boolean> {
  const gone = await Promise.all(addresses.map(async (address) => (await isUnanswered(address, "reload")) && isUnanswered(address, "only-if-cached")));
  return gone.every(Boolean);
}
