export class Lazy<T> {
  value: T | undefined;
  readonly #source: () => Promise<T>;
  #loading: Promise<T> | undefined;

  constructor(source: () => Promise<T>) {
    this.#source = source;
  }

  /** After a failure, the next call tries again. */
  async load(): Promise<T> {
    try {
      return (this.value ??= await (this.#loading ??= this.#source()));
    } finally {
      this.#loading = undefined;
    }
  }
}
