/** A file's text, without its byte-order mark. Windows PowerShell and Notepad also save UTF-16. */
export function decodeText(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return bytes.toString('utf16le', 2);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes);
  return withoutByteOrderMark(bytes.toString());
}

export function withoutByteOrderMark(text: string): string {
  return text[0] === '\uFEFF' ? text.slice(1) : text;
}
