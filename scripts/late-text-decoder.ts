/**
 * Stands in for `TextDecoder` in the Bash parser's bundle. The parser makes one as it loads and hardly ever uses it,
 * and the first one costs a process a fifth of a millisecond.
 */
export class TextDecoder {
  private readonly settings: ConstructorParameters<typeof globalThis.TextDecoder>;

  constructor(...settings: ConstructorParameters<typeof globalThis.TextDecoder>) {
    this.settings = settings;
  }

  decode(bytes: Uint8Array): string {
    return new globalThis.TextDecoder(...this.settings).decode(bytes);
  }
}
