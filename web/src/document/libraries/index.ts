/** Every library that is loaded on demand. A build that leaves one out shows those blocks as their source. */

export class Lazy<T> {
  value: T | undefined;
  private readonly source: () => Promise<T>;
  private loading: Promise<T> | undefined;

  constructor(source: () => Promise<T>) {
    this.source = source;
  }

  /** After a failure, the next call tries again. */
  async load(): Promise<T> {
    try {
      return (this.value ??= await (this.loading ??= this.source()));
    } finally {
      this.loading = undefined;
    }
  }
}

export const katex = new Lazy(async () => (await import("./katex")).default);
export const commonLanguages = new Lazy(async () => (await import("highlight.js/lib/common")).default);
export const allLanguages = new Lazy(async () => (await import("highlight.js")).default);
export const mermaid = new Lazy(async () => (await import("mermaid")).default);
