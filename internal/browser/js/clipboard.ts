// The watcher's part that puts the context's own clipboard behind navigator.clipboard.

import { CLIPBOARD, CLIPBOARD_BINDING, type Clip } from "./channel";

const { stringify } = JSON;
const isImage = (type: string): boolean => type === "image/png";

async function textOf(blob: Blob, type: string): Promise<string> {
  if (!isImage(type)) return blob.text();
  return btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

const blobOf = (text: string, type: string): Blob =>
  new Blob([isImage(type) ? Uint8Array.from(atob(text), (char) => char.charCodeAt(0)) : text], { type });

/** A person's browser refuses a page that nobody has used, and a frame that was not allowed. */
function mustBeAllowed(feature: string): void {
  const policy = (document as { featurePolicy?: { allowsFeature(name: string): boolean } }).featurePolicy;
  if (policy?.allowsFeature(feature) === false || !navigator.userActivation.hasBeenActive) {
    throw new DOMException(`The permission "${feature}" was denied.`, "NotAllowedError");
  }
}

/** asWork keeps the page from counting as at rest until a task has ended. */
export function replaceClipboard(asWork: <T>(task: Promise<T>) => Promise<T>): void {
  const globals = window as unknown as Record<string, ((json: string) => void) | undefined>;
  const call = globals[CLIPBOARD_BINDING];
  delete globals[CLIPBOARD_BINDING];
  if (!call || !navigator.clipboard) return;

  const load = (): Promise<Clip> => {
    mustBeAllowed("clipboard-read");
    return asWork(new Promise((resolve) => {
      addEventListener(CLIPBOARD, (event) => resolve((event as CustomEvent<Clip | null>).detail ?? {}), { once: true });
      call("");
    }));
  };
  const store = async (item: ClipboardItem): Promise<void> => {
    const content: Clip = {};
    await Promise.all(item.types.map(async (type) => (content[type] = await textOf(await item.getType(type), type))));
    call(stringify(content));
  };
  Object.assign(Object.getPrototypeOf(navigator.clipboard) as Clipboard, {
    async writeText(text: unknown): Promise<void> {
      mustBeAllowed("clipboard-write");
      call(stringify({ "text/plain": `${text as string}` }));
    },
    async write([item]: ClipboardItem[]): Promise<void> {
      mustBeAllowed("clipboard-write");
      if (item) await asWork(store(item));
    },
    readText: async (): Promise<string> => (await load())["text/plain"] ?? "",
    async read(): Promise<ClipboardItem[]> {
      const entries = Object.entries(await load()).map(([type, text]) => [type, blobOf(text, type)] as const);
      return entries.length > 0 ? [new ClipboardItem(Object.fromEntries(entries))] : [];
    },
  });

  const { query } = Permissions.prototype;
  Permissions.prototype.query = async function (this: Permissions, asked: PermissionDescriptor): Promise<PermissionStatus> {
    const status = await query.call(this, asked);
    return asked.name.startsWith("clipboard-") ? Object.defineProperty(status, "state", { value: "granted" }) : status;
  };
}
