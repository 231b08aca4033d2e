import { closeSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { inflateSync } from 'node:zlib';

/** No object that afk needs is larger: a tree of 200,000 files fits. */
const LIMIT = { maxOutputLength: 16 * 1024 * 1024 };
const LONGEST_DELTA_CHAIN = 1000;

const ID_BYTES = 20;
const INDEX_HEADER = 'ff744f6300000002';
const FANOUT_AT = 8;
const IDS_AT = FANOUT_AT + 256 * 4;
const OFFSET_DELTA = 6;
const ID_DELTA = 7;

type Reader = (position: number, length: number) => Buffer;

function withFile<Result>(path: string, work: (read: Reader) => Result): Result {
  const file = openSync(path, 'r');
  try {
    return work((position, length) => {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, readSync(file, bytes, 0, length, position));
    });
  } finally {
    closeSync(file);
  }
}

/** The content of a loose or packed object, by its SHA-1. It throws if that cannot be read. */
export function readObject(folder: string, id: string, depth = 0): Buffer {
  let loose: Buffer;
  try {
    loose = readFileSync(`${folder}/${id.slice(0, 2)}/${id.slice(2)}`);
  } catch {
    return packedObject(folder, id, depth);
  }
  const object = inflateSync(loose, LIMIT);
  return object.subarray(object.indexOf(0) + 1);
}

function packedObject(folder: string, id: string, depth: number): Buffer {
  for (const name of readdirSync(`${folder}/pack`).filter((each) => each.endsWith('.idx'))) {
    const index = `${folder}/pack/${name}`;
    const offset = withFile(index, (read) => offsetIn(read, Buffer.from(id, 'hex')));
    if (offset !== undefined)
      return withFile(index.replace(/idx$/, 'pack'), (read) => unpack(read, offset, folder, depth));
  }
  throw new Error(`no object ${id}`);
}

/** A pack's index lists sorted ids, then their checksums, then their offsets, then the offsets past 2 GiB. */
function offsetIn(read: Reader, id: Buffer): number | undefined {
  const head = read(0, IDS_AT);
  if (head.toString('hex', 0, FANOUT_AT) !== INDEX_HEADER) return undefined;
  const countUpTo = (byte: number): number => (byte < 0 ? 0 : head.readUInt32BE(FANOUT_AT + byte * 4));
  const total = countUpTo(255);
  let [low, high] = [countUpTo(id.readUInt8(0) - 1), countUpTo(id.readUInt8(0))];
  while (low < high) {
    const middle = (low + high) >>> 1;
    const order = id.compare(read(IDS_AT + middle * ID_BYTES, ID_BYTES));
    if (order < 0) high = middle;
    else if (order > 0) low = middle + 1;
    else {
      const offsetsAt = IDS_AT + total * (ID_BYTES + 4);
      const offset = read(offsetsAt + middle * 4, 4).readUInt32BE();
      return offset < 2 ** 31
        ? offset
        : Number(read(offsetsAt + total * 4 + (offset - 2 ** 31) * 8, 8).readBigUInt64BE());
    }
  }
  return undefined;
}

function unpack(read: Reader, offset: number, folder: string, depth: number): Buffer {
  if (depth > LONGEST_DELTA_CHAIN) throw new Error('too many deltas');
  const head = read(offset, 64);
  let at = 0;
  let byte = head.readUInt8(at++);
  const type = (byte >> 4) & 7;
  let size = byte & 15;
  for (let weight = 16; byte & 128; weight *= 128) {
    byte = head.readUInt8(at++);
    size += (byte & 127) * weight;
  }
  if (size > LIMIT.maxOutputLength) throw new Error('too large');
  let base: Buffer | undefined;
  if (type === OFFSET_DELTA) {
    let distance = -1;
    do {
      byte = head.readUInt8(at++);
      distance = (distance + 1) * 128 + (byte & 127);
    } while (byte & 128);
    base = unpack(read, offset - distance, folder, depth + 1);
  } else if (type === ID_DELTA) {
    base = readObject(folder, head.toString('hex', at, at + ID_BYTES), depth + 1);
    at += ID_BYTES;
  }
  // The compressed length is not stored, but it is never much more than the content's.
  const content = inflateSync(read(offset + at, Math.ceil(size * 1.15) + 128), LIMIT);
  return base ? applyDelta(base, content) : content;
}

/** After two sizes, a delta is a list of stretches to copy from the base and of bytes to insert. */
function applyDelta(base: Buffer, delta: Buffer): Buffer {
  let at = 0;
  for (let sizes = 0; sizes < 2; ) if (delta.readUInt8(at++) < 128) sizes++;
  const sparseNumber = (present: number): number => {
    let value = 0;
    for (let index = 0; index < 4; index++) if (present & (1 << index)) value += delta.readUInt8(at++) * 256 ** index;
    return value;
  };
  const pieces: Buffer[] = [];
  let length = 0;
  while (at < delta.length) {
    const instruction = delta.readUInt8(at++);
    const copies = instruction >= 128;
    const from = copies ? sparseNumber(instruction & 15) : at;
    const size = copies ? sparseNumber((instruction >> 4) & 7) || 0x10000 : instruction;
    pieces.push((copies ? base : delta).subarray(from, from + size));
    if (!copies) at += size;
    length += size;
    if (length > LIMIT.maxOutputLength) throw new Error('too large');
  }
  return Buffer.concat(pieces);
}
