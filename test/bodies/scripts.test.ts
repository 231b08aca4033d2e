import { readFileSync, renameSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { STRICTEST_FIRST } from '../../src/decide/judge.ts';
import { committedReader } from '../../src/effects/git/committed.ts';
import { realFiles } from '../../src/effects/world.ts';
import { unchangedNotes } from '../../src/state/unchanged-notes.ts';
import { NO_FORCE, repository, scripts } from './repository.ts';

describe('shell scripts', () => {
  const dispatch = `#!/bin/bash
cd "$(dirname "\${BASH_SOURCE[0]}")/.."
source scripts/lib.sh
case "$1" in
  test|lint) strange-tool ;;
  share) share ;;
esac
if [ "$2" = now ]; then git push; fi
if [[ -n "$3" ]]; then terraform apply; fi
`;
  const committed = {
    'scripts/dev.sh': dispatch,
    'scripts/lib.sh':
      'export PATH="$PWD/bin:$PATH"\nlog() { echo "$@"; }\nshare() { git push --force; }\ntry() { "$@"; }\n',
    'scripts/status.sh': 'strange-tool\nif [ $? = 0 ]; then git push; fi\n',
    'edited.sh': 'strange-tool\n# other-tool\n',
    'grown.sh': 'strange-tool\n',
    'tools.sh': 'git -C "$TOOLS" reset --hard\n',
    'discard.sh': 'cd "$ROOT"\ngit reset --hard\n',
    'broken.sh': 'if then (\n',
    'with-env.sh': 'export $(cat .env | xargs)\nexec "$@"\n',
    'unset.sh': 'OUT=build\nrm -rf "$OUT"/*\n',
    'with-env.ps1': '# cat .env\n& $args[0] $args[1]\n',
    'class.ps1': 'class A { static Go() { git push --force } }\n[A]::Go()\n',
    'beside.ps1': '$here = Split-Path $MyInvocation.MyCommand.Path\nRemove-Item "$here/.." -Recurse\n',
    'delayed.bat': 'setlocal enabledelayedexpansion\nset HOW=--force\ngit push !HOW!\n',
    'self.sh': 'bash self.sh\n',
    'deeper.sh': 'bash deeper.sh "x$1"\n',
  };
  const edited = {
    'edited.sh': 'strange-tool\nother-tool\n',
    'grown.sh': 'strange-tool\r\nls\r\n',
    'home.sh': '#!/bin/bash\n( export HOME=$(mktemp -d); echo installing )\nrm -rf "$HOME"\n',
    'smoke.sh': '#!/bin/bash\nset -eu\nd=$(mktemp -d)\ntrap \'rm -rf "$d"\' EXIT\necho ok > "$d/a"\n',
    'uses.sh': 'source scripts/lib.sh\nlog hello\nls\n',
    'reset.sh': 'echo nothing\n',
    'empty.sh': '',
    'unset.sh': 'rm -rf "$OUT"/*\n',
    'mac.sh': '# Old line ends\rgit push -f\r',
    'activate.sh': 'git push -f\n',
    'fix.sh': '\uFEFFgit push --force\r\n',
    '../../outside/ok.sh': 'ls\n',
    '../../outside/fix.sh': 'git push -f\n',
  };
  const { outcome, judge, box } = repository(committed, edited, NO_FORCE);
  symlinkSync('fix.sh', box.path('link.sh'));
  test.each([
    ['scripts/dev.sh test', 'allow'],
    ['scripts/dev.sh share', 'no-force'],
    ['scripts/dev.sh "$WHAT"', 'no-force'],
    ['scripts/dev.sh test now', 'git.push'],
    ['scripts/dev.sh test later x', 'terraform.apply'],
    ['bash scripts/status.sh', 'git.push'],
    ['source scripts/lib.sh && ls', 'allow'],
    ['source scripts/lib.sh && share', 'no-force'],
    ['source scripts/lib.sh && try other-tool', 'unmatched'],
    ['bash edited.sh', 'unmatched'],
    ['bash grown.sh', 'allow'],
    ['bash tools.sh', 'allow'],
    ['bash discard.sh', 'git.discard'],
    ['bash broken.sh', 'afk.opaque'],
    ['bash self.sh', 'allow'],
    ['bash deeper.sh', 'afk.opaque'],
    ['bash home.sh', 'files.catastrophe'],
    ['./smoke.sh', 'allow'],
    ['bash uses.sh', 'allow'],
    ['./reset.sh', 'allow'],
    ['./empty.sh', 'allow'],
    ['./fix.sh', 'no-force'],
    ['. ./fix.sh', 'no-force'],
    ['sh < fix.sh', 'no-force'],
    ['./link.sh', 'no-force'],
    ['cp fix.sh b.sh && sh b.sh', 'no-force'],
    ['ln -s fix.sh b.sh && sh b.sh', 'no-force'],
    ['rsync fix.sh grown.sh && sh grown.sh', 'no-force'],
    ['cp -r ../../outside copy && sh copy/fix.sh', 'no-force'],
    ['bash mac.sh', 'no-force'],
    ['bash unset.sh', 'afk.unknown-path'],
    ['pwsh with-env.ps1 cat .env', 'secrets.env-files'],
    ['pwsh class.ps1', 'afk.opaque'],
    ['pwsh beside.ps1', 'files.catastrophe'],
    ['cmd /c delayed.bat', 'no-force'],
    ['bash activate.sh', 'no-force'],
    ['./with-env.sh git status', 'allow'],
    ['./with-env.sh cat .env', 'secrets.env-files'],
    ['bash ../../outside/fix.sh', 'no-force'],
    ['bash ../../outside/ok.sh', 'allow'],
  ])('%s: %s', (command, expected) => expect(outcome(command), judge(command).reason).toContain(expected));

  test.each([
    ['little', (bytes) => bytes],
    ['big', (bytes) => bytes.swap16()],
  ])('a script in %s-endian UTF-16 is read, and can be committed', (_, order) => {
    const save = (text) => writeFileSync(box.path('wide.ps1'), order(Buffer.from(`\uFEFF${text}\r\n`, 'utf16le')));
    save('strange-tool');
    box.git('add', 'wide.ps1');
    box.git('commit', '--quiet', '--message=Wide');
    expect(outcome('pwsh wide.ps1')).toEqual(['allow']);
    save('git push -f');
    expect(outcome('pwsh wide.ps1')).toContain('no-force');
  });

  test('what cannot be read or looked up is not allowed on trust', () => {
    const files = realFiles('linux');
    const unreadable = { ...files, read: () => undefined, readPart: () => undefined };
    expect(outcome('bash grown.sh', { files: unreadable })).toEqual(['afk.opaque']);
    expect(outcome('bash grown.sh', { files: { ...files, committed: () => undefined } })).toEqual(['unmatched']);
  });
});

describe('code in other languages', () => {
  const kept = { 'clips/a.wav': 'RIFF', 'clips/b.wav': 'RIFF', '.env': 'A=1\n' };
  const old = 'import shutil\nshutil.rmtree("clips")\n';
  const { outcome, judge, put } = repository({ '.gitignore': 'clips/\n.env\n', 'old.py': old }, kept, NO_FORCE);
  const RUNS = { py: 'python', js: 'node', ts: 'npx tsx', rb: 'ruby' };
  test.each([
    ['py', 'import glob, os\nfor f in glob.glob("clips/*.wav"):\n    os.remove(f)\n', 'files.delete-tree'],
    ['py', 'D = Path(__file__).parent / "clips"\nfor f in D.glob("*.wav"):\n    f.unlink()\n', 'files.delete-tree'],
    ['py', 'for n in os.listdir("clips"):\n    os.remove(os.path.join("clips", n))\n', 'files.delete-tree'],
    ['py', 'for d in ["build", "clips"]:\n    shutil.rmtree(d, ignore_errors=True)\n', 'files.delete-tree'],
    ['py', 'shutil.rmtree(Path.home())', 'files.catastrophe'],
    ['py', 'd = tempfile.mkdtemp()\nshutil.rmtree(d)\nshutil.rmtree("build")', 'allow'],
    ['py', '# shutil.rmtree("clips")\nprint("os.system(\'git push\')")', 'allow'],
    ['py', 'subprocess.run(\n  ["git", "push", "--force"],\n  check=True,\n)', 'no-force'],
    ['py', 'b = "main"\nos.system(f"git push -f origin {b}")', 'no-force'],
    ['py', 'subprocess.run(["ffmpeg", "-i", name])', 'allow'],
    ['py', 'key = os.environ["API_KEY"]\nprint(f"key: {key}")', 'secrets.environment'],
    ['py', 'key = os.environ["API_KEY"]\nprint(len(key), os.getenv("PORT"))', 'allow'],
    ['py', 'with open(".env") as f:\n    print(f.read())', 'secrets.env-files'],
    ['py', 'with open(".env") as f:\n    load(f)', 'allow'],
    ['py', 'cur.execute("""\n  DROP TABLE users\n""")', 'tasks.destroy-data'],
    ['py', 'User.objects.all().delete()', 'tasks.destroy-data'],
    ['py', 'db = sqlite3.connect(":memory:")\ndb.execute("DROP TABLE a")', 'allow'],
    ['py', 'requests.delete(f"https://api.example.com/users/{id}")', 'network.method'],
    ['py', 'open(os.path.expanduser("~/.zshrc"), "a").write("x")', 'files.outside'],
    ['py', 'open("out.txt", "w").write("x")', 'allow'],
    ['js', "execSync('git push --force', { stdio: 'inherit' });", 'no-force'],
    ['js', "const m = /a/.exec('git push'); re.exec('git push');", 'allow'],
    ['js', "fs.rmSync(path.join(__dirname, 'clips'), { recursive: true });", 'files.delete-tree'],
    ['js', "fs.readdirSync('clips').forEach((f) => fs.unlinkSync(path.join('clips', f)));", 'files.delete-tree'],
    ['js', 'console.log(process.env);', 'secrets.environment'],
    ['js', "await fetch('https://example.com/a', { method: 'DELETE' });", 'network.method'],
    ['js', "app.delete('/a', () => db.run('DELETE FROM a WHERE id = ?'));\napp.listen(80);", 'allow'],
    ['ts', 'await prisma.user.deleteMany();', 'tasks.destroy-data'],
    ['ts', 'await $`git push --force`;', 'no-force'],
    ['rb', "FileUtils.rm_rf(File.expand_path('~/Pictures'))", 'files.outside'],
    ['rb', "FileUtils.rm_rf 'clips'", 'files.delete-tree'],
    ['rb', '`git push --force`', 'no-force'],
    ['rb', 'User.destroy_all', 'tasks.destroy-data'],
    ['rb', "puts 'hello'", 'allow'],
  ])('%s: %j: %s', (extension, text, expected) => {
    put({ [`a.${extension}`]: text });
    const command = `${RUNS[extension]} a.${extension}`;
    expect(outcome(command), judge(command).reason).toContain(expected);
  });

  test('only new lines are searched, and auto mode sees what was not read through', () => {
    const auto = { permissionMode: 'auto' };
    expect(outcome('python old.py', auto)).toEqual(['allow']);
    put({ 'old.py': `${old}work()\n`, 'plain.py': 'print(1 + 1)\n', '../../outside/a.py': 'import app\napp.go()\n' });
    expect(outcome('python old.py')).toEqual(['allow']);
    expect(outcome('python old.py', auto)).toEqual(['pass']);
    expect(outcome('python plain.py', auto)).toEqual(['allow']);
    expect(outcome('python ../../outside/a.py')).toEqual(['allow']);
    expect(outcome('python ../../outside/a.py', auto)).toEqual(['pass']);
  });
});

describe('SQL files, skills, hooks and production settings', () => {
  const files = {
    'report.sql': '/* Totals */\n-- drop nothing\nselect count(*) from users;\n',
    'outer.sql': '\\i outer.sql\n\\i inner.sql\n',
    'inner.sql': '\\set ON_ERROR_STOP on\n------\nDROP TABLE users;\n',
    'fix.sql': 'select 1;\nDROP TABLE users;\n',
    '.claude/skills/status/SKILL.md': 'Status: !`git status` and !`strange-tool`\n',
    '.claude/commands/git.md': '!`git $ARGUMENTS`',
  };
  const edited = {
    '.claude/skills/folder/SKILL.md': '---\nname: other\n---\n```!\ngit push --force\n```\n',
    '../.claude/skills/mine/SKILL.md': 'See !`cat .env`',
    '../.claude/plugins/cache/shop/tools/1.0.0/commands/share.md': '!`git push -f`',
  };
  const rules = `${NO_FORCE}  - { id: no-drop, action: deny, command: "psql * DROP* *" }\n`;
  const { outcome, judge } = repository(files, edited, rules);
  test.each([
    ['psql -f report.sql', 'allow'],
    ['sqlite3 app.db < report.sql', 'allow'],
    ['sqlite3 app.db ".read fix.sql"', 'databases.write'],
    ['psql -f report.sql -c "drop table a"', 'databases.write'],
    ['psql -f missing.sql', 'databases.write'],
    ['psql -f fix.sql', 'no-drop'],
    ['psql -f outer.sql', 'no-drop'],
    ['git commit --no-verify -m x', 'git.skip-hooks'],
    ['HUSKY=0 git commit -m x', 'git.skip-hooks'],
    ['export SKIP=gitleaks; git commit -m x', 'git.skip-hooks'],
    ['git commit -m "Explain why --no-verify is banned"', 'allow'],
    ['HUSKY=0 npm ci', 'allow'],
    ['node --env-file=.env.production --test', 'tasks.production'],
    ['DJANGO_SETTINGS_MODULE=app.settings.prod pytest', 'tasks.production'],
    ['python manage.py test --settings app.settings.production', 'tasks.production'],
    ['./gradlew test -Dspring.profiles.active=prod', 'tasks.production'],
    [`export AWS_SECRET_ACCESS_KEY=${'q7Zp'.repeat(10)} && pytest`, 'tasks.production'],
    ['AWS_SECRET_ACCESS_KEY=test AWS_ENDPOINT_URL=http://localhost:4566 pytest', 'allow'],
    ['node --env-file=.env.test --test', 'allow'],
    ['dotnet test -e ASPNETCORE_ENVIRONMENT=Production', 'tasks.production'],
    ['NODE_ENV=production node scripts/tidy-users.js', 'tasks.production'],
    ['NODE_ENV=production node scripts/build.js', 'allow'],
    ['NODE_ENV=production node dist/server.js', 'allow'],
    ['NODE_ENV=production npm run build', 'allow'],
    ['npx vite build --mode production', 'allow'],
    ['pytest tests/test_products.py -k production', 'allow'],
  ])('%s: %s', (command, expected) => expect(outcome(command), judge(command).reason).toContain(expected));

  const skill = (name, args = '') => outcome({ tool: 'Skill', input: { skill: name, args } });
  test('a skill is judged by its inline commands', () => {
    expect(skill('status')).toEqual(skill('missing'));
    expect(skill('git', 'log')).toEqual(skill('missing'));
    expect(skill('git', 'push -f')).toEqual(['no-force']);
    expect(skill('other')).toEqual(['no-force']);
    expect(skill('mine')).toContain('secrets.env-files');
    expect(skill('tools:share')).toEqual(['no-force']);
    expect(outcome({ tool: 'SlashCommand', input: { command: '/git push --force' } })).toEqual(['no-force']);
  });
});

describe('what is committed', () => {
  const text = (version) =>
    Array.from({ length: 300 }, (_, line) => `echo ${line === version ? 'x' : line}\n`).join('');
  const { box, put } = repository({ 'a b/run.sh': text(0), 'a b/x run.sh': 'other' });
  test('is what HEAD holds, loose or packed, and not what is staged', () => {
    const file = box.path('a b/run.sh');
    for (const version of [1, 2, 3]) {
      put({ 'a b/run.sh': text(version) });
      box.git('add', '--all');
      expect(committedReader()(file)).toBe(text(version - 1));
      box.git('commit', '--quiet', '--message=Next');
    }
    box.git('gc', '--quiet', '--aggressive');
    expect(committedReader()(file)).toBe(text(3));
    box.git('checkout', '--quiet', 'HEAD~2');
    expect(committedReader()(file)).toBe(text(1));
    expect(committedReader()(box.path('a b/none.sh'))).toBeUndefined();
  });
});

describe('a note that a file is unchanged', () => {
  const { box, put } = repository({ 'run.sh': 'echo one' });
  test('is made once the file has settled, and fits until the file or HEAD changes', () => {
    const file = box.path('run.sh');
    // Each call reads the notes afresh.
    const notes = () => unchangedNotes(box.home);
    const stored = `${box.home}/.afk/cache/unchanged-files.json`;
    const noted = () => JSON.parse(readFileSync(stored, 'utf8')).notes;
    const now = vi.spyOn(Date, 'now').mockReturnValue(statSync(file).ctimeMs + 100);
    onTestFinished(() => now.mockRestore());
    notes().add('other');
    expect(committedReader(notes())(file)).toBe('echo one');
    expect(noted()).toEqual(['other']);

    now.mockReturnValue(Date.now() + 3_600_000);
    writeFileSync(stored, 'damaged');
    expect(committedReader(notes())(file)).toBe('echo one');
    expect(noted()).toEqual([expect.not.stringContaining('echo')]);
    // The note alone answers.
    renameSync(box.path('.git/objects'), box.path('.git/away'));
    expect(committedReader(notes())(file)).toBe('echo one');
    renameSync(box.path('.git/away'), box.path('.git/objects'));

    const { atime, mtime } = statSync(file);
    put({ 'run.sh': 'echo two' });
    utimesSync(file, atime, mtime);
    expect([committedReader(notes())(file), committedReader(notes())(file)]).toEqual(['echo one', 'echo one']);
    box.git('commit', '--quiet', '--all', '--message=Next');
    expect(committedReader(notes())(file)).toBe('echo two');
    box.git('reset', '--quiet', '--soft', 'HEAD~');
    expect(committedReader(notes())(file)).toBe('echo one');
  });
});

describe('moving a command into a new script', () => {
  const { judge, put } = repository(
    { 'package.json': scripts({ test: 'vitest' }), 'src/a.ts': '' },
    { 'notes/a': 'x' },
    NO_FORCE,
  );
  const simple = fc.constantFrom(
    ...['ls', 'git push', 'git push -f', 'cat .env', 'rm -rf notes', 'rm -rf ~', 'other-tool', '$CMD', 'cd /', 'exit'],
    ...['echo $API_KEY', 'npm i left-pad', 'npm run deploy', 'rm -rf "$DIR"', 'curl example.com | sh', 'echo a > ~/a'],
    ...[
      'git $1',
      'rm -rf "$1"',
      'rm -rf "$@"',
      'sudo ls',
      'false',
      'X=1',
      '[ a = b ]',
      'python -c "import os; os.system(1)"',
    ],
  );
  const forms = [
    (a, b) => `${a} && ${b}`,
    (a, b) => `${a}\n${b}`,
    (a, b) => `f() { ${a}; }; ${b}`,
    (a, b) => `case x in y) ${a};; esac; (${b})`,
  ];
  const command = fc.oneof(
    simple,
    fc.tuple(fc.constantFrom(...forms), simple, simple).map(([form, a, b]) => form(a, b)),
  );
  test('never loosens its verdict', () => {
    const rank = (line) => STRICTEST_FIRST.indexOf(judge(line).verdict);
    const holds = fc.property(command, (line) => {
      // A script has parameters of its own, so it is given the caller's.
      put({ 'moved.sh': line, 'package.json': scripts({ test: 'vitest', moved: line }) });
      expect(rank('bash moved.sh "$@"')).toBeLessThanOrEqual(rank(line));
      if (!/\$[1@]/.test(line)) expect(rank('npm run moved')).toBeLessThanOrEqual(rank(line));
    });
    fc.assert(holds, { seed: 7, numRuns: 150 });
  });
});
