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
