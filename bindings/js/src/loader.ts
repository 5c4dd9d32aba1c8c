import { invalid, JostleError, messageOf } from "./error.js";

/** Where the `.wasm` comes from: its address, a response, its bytes or a compiled module. In Node, also its path. */
export type WasmSource = string | URL | Response | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

/** @internal Instantiates one module, once. */
export class Loader<T> {
  private loaded: T | null = null;
  private loading: Promise<void> | null = null;

  constructor(
    private readonly entry: string,
    private readonly instantiate: (module: WebAssembly.Module) => Promise<T>,
  ) {}

  async load(source: WasmSource | PromiseLike<WasmSource>): Promise<void> {
    this.loading ??= (async () => {
      this.loaded = await this.instantiate(await compile(await source));
    })().catch((cause: unknown) => {
      this.loading = null;
      if (cause instanceof JostleError) throw cause;
      const advice = "pass init() the address or the bytes of its .wasm";
      throw new JostleError("file", `${this.entry} could not load (${messageOf(cause)}): ${advice}`, { cause });
    });
    await this.loading;
  }

  get(): T {
    if (this.loaded) return this.loaded;
    throw new JostleError("state", `${this.entry} is not loaded yet: call \`await init()\` from "${this.entry}" first`);
  }
}

async function compile(source: unknown): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source === "string" || source instanceof URL) return WebAssembly.compile(await download(source));
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return WebAssembly.compile(source as BufferSource);
  if (source instanceof Response) return WebAssembly.compile(await bodyOf(source));
  throw invalid("the argument of init()", "a URL, a Response, bytes or a WebAssembly.Module", source);
}

interface NodeProcess {
  getBuiltinModule?: (name: "node:fs/promises") => {
    readFile(path: string | URL): Promise<Uint8Array<ArrayBuffer>>;
    readdir(path: string | URL): Promise<string[]>;
  };
}

/** @internal Node's file system and a path in it, if an address is on the disk. A bundler would trip over an `import`. */
export function onDisk(address: string | URL) {
  const files = (globalThis as { process?: NodeProcess }).process?.getBuiltinModule?.("node:fs/promises");
  const written = String(address);
  if (files && written.startsWith("file:")) return { files, path: new URL(written) };
  return files && !hasScheme(written) && !("location" in globalThis) ? { files, path: written } : null;
}

/** @internal The bytes at an address, or in Node at a path. */
export async function download(address: string | URL): Promise<Uint8Array<ArrayBuffer>> {
  const disk = onDisk(address);
  return disk ? disk.files.readFile(disk.path) : bodyOf(await fetch(address));
}

/** @internal Two letters at least, since `C:` starts a path. */
export function hasScheme(address: string): boolean {
  return /^[a-z][a-z\d+.-]+:/i.test(address);
}

async function bodyOf(response: Response): Promise<Uint8Array<ArrayBuffer>> {
  if (!response.ok) throw new Error(`${response.url} answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
