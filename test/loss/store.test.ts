import * as fs from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { keepFiles } from '../../src/state/kept/keep.ts';
import { restoreCopy } from '../../src/state/kept/restore.ts';
import { contentPath, keptCopies, removeExpired } from '../../src/state/kept/store.ts';
import { sandbox } from '../support/test-sandbox.ts';

vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  return { ...real, statfsSync: vi.fn(real.statfsSync) };
});
afterEach(() => vi.useRealTimers());

const DAY = 86_400_000;
const LIMITS = { undo_max_size: 200_000, undo_max_age: DAY };

function store(files: Record<string, string>) {
  const box = sandbox(files);
  const keep = (...names: string[]) =>
    keepFiles(
      box.home,
      names.map((name) => box.path(name)),
      { project: box.project, call: `rm ${names}` },
      LIMITS,
    );
  const contents = () => fs.readdirSync(box.path('~/.afk/kept/contents'));
  return { box, keep, contents, ids: () => keptCopies(box.home, LIMITS).map(({ id }) => id) };
}

describe.skipIf(process.platform === 'win32')('the store', () => {
  test('brings back bytes, modes, times, links and private folders', () => {
    const { box, keep } = store({ 'private/deep/run.sh': '' });
    const bytes = Buffer.from([0, 255, 13, 10, 128]);
    const path = box.path('private/deep/run.sh');
    fs.writeFileSync(path, bytes);
    fs.chmodSync(path, 0o751);
    fs.chmodSync(box.path('private/deep'), 0o750);
    fs.utimesSync(path, 1000, 1000);
    fs.symlinkSync('../nowhere', box.path('private/link'));
    const copy = keep('private/deep/run.sh', 'private/link');
    fs.rmSync(box.path('private'), { recursive: true });

    expect(restoreCopy(box.home, copy).replaced).toBeUndefined();
    const modeOf = (name: string) => fs.statSync(box.path(name)).mode & 0o777;
    expect([fs.readFileSync(path), fs.statSync(path).mtimeMs]).toEqual([bytes, 1_000_000]);
    expect([path, 'private/deep', 'private'].map(modeOf)).toEqual([0o751, 0o750, 0o700]);
    expect(fs.readlinkSync(box.path('private/link'))).toBe('../nowhere');
    expect(['~/.afk/kept', contentPath(box.home, copy.files[0].content)].map(modeOf)).toEqual([0o700, 0o600]);
  });

  test('stores equal contents once, and one call once', () => {
    const { keep, contents, ids } = store({ a: 'same', b: 'same' });
    expect(keep('a').id).toBe(keep('a').id);
    keep('b');
    expect([contents().length, ids().length]).toEqual([1, 2]);
  });

  test('drops the oldest copies to stay under its ceiling, and none for a file that can never fit', () => {
    const { box, keep, contents, ids } = store({ huge: 'x'.repeat(200_001) });
    vi.useFakeTimers({ toFake: ['Date'] });
    const made = [...'abcdefg'].map((name) => {
      vi.advanceTimersByTime(1000);
      box.write(name, name.repeat(50_000));
      return keep(name).id;
    });
    expect(() => keep('huge')).toThrow('undo_max_size');
    expect([ids(), contents().length]).toEqual([made.slice(-3).reverse(), 3]);
  });

  test.each(['keeping', 'listing'])('deletes expired copies when %s', (when) => {
    const { box, keep, contents, ids } = store({ a: 'a', b: 'b' });
    keep('a');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + DAY + 1000 });
    expect(ids()).toEqual([]);
    if (when === 'keeping') keep('b');
    else removeExpired(box.home, LIMITS);
    expect(contents().length).toBe(when === 'keeping' ? 1 : 0);
  });

  test('leaves the last of the disk free', () => {
    const { keep, ids } = store({ a: 'a' });
    vi.mocked(fs.statfsSync).mockReturnValueOnce({ bavail: 1000, bsize: 4096, blocks: 1_000_000 } as never);
    expect(() => keep('a')).toThrow('the disk is nearly full');
    expect(ids()).toEqual([]);
  });

  test.each([
    ['a folder is in its place', (box) => fs.mkdirSync(box.path('data/b'), { recursive: true })],
    ['now leads somewhere else', (box) => fs.symlinkSync(box.home, box.path('data'))],
    ['is now a file', (box) => box.write('data', 'x')],
    ['is damaged', (box, copy) => fs.writeFileSync(contentPath(box.home, copy.files[1].content), 'x')],
  ])('restores nothing when %s', (message, spoil) => {
    const { box, keep } = store({ a: 'a', 'data/b': 'b' });
    const copy = keep('a', 'data/b');
    for (const name of ['a', 'data']) fs.rmSync(box.path(name), { recursive: true });
    spoil(box, copy);
    expect(() => restoreCopy(box.home, copy)).toThrow(message);
    expect([box.exists('a'), box.exists('~/b')]).toEqual([false, false]);
  });
});
