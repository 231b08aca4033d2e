import { relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { keepsOf } from '../../src/decide/losses.ts';
import { repository } from '../bodies/repository.ts';

/** A row is a command that is allowed, and the files that are kept. */
function check({ judge, box }, rows: [string, ...string[]][]) {
  test.each(rows)('%s', (command, ...keeps) => {
    const decision = judge(command);
    expect(decision.verdict, decision.reason).toBe('allow');
    const kept = keepsOf(decision).map((path) => relative(box.project, path).replaceAll('\\', '/'));
    expect(kept.sort()).toEqual(keeps);
  });
}

describe('code that writes over a file', () => {
  const edited = {
    'new.md': 'x',
    'edited.md': 'y',
    'over.py': "open('new.md', 'w').write('')\n",
    'onto.py': "open('new.md', 'a').write('')\n",
    'over.js': "fs.writeFileSync('new.md', '');\nfs.appendFileSync('edited.md', '');\n",
    'over.rb': "File.write('new.md', '')\nFile.open('edited.md', 'w') { |f| f.puts 1 }\n",
    'copy.py': "import shutil\nshutil.copy('clean.md', 'new.md')\n",
  };
  check(repository({ 'edited.md': 'x', 'clean.md': 'x' }, edited), [
    [`python -c "open('new.md','w').write('x')"`, 'new.md'],
    [`python3 -c "from pathlib import Path; Path('edited.md').write_text('')"`, 'edited.md'],
    [`python3 - <<'E'\nwith open('edited.md', 'w') as f: f.write('')\nE`, 'edited.md'],
    [`python -c "open('clean.md','w').write('x'); open('other.md','w')"`],
    [`node -e "require('fs').writeFileSync('new.md','')"`, 'new.md'],
    [`awk '{ print > "new.md" }' clean.md`, 'new.md'],
    [`sed 'w new.md' clean.md`, 'new.md'],
    ['python over.py', 'new.md'],
    ['python onto.py'],
    ['python copy.py', 'new.md'],
    ['node over.js', 'new.md'],
    ['ruby over.rb', 'edited.md', 'new.md'],
  ]);
});

describe('an edit in place', () => {
  const cuts = [
    ...['sed -i d', "sed -i '' 2,9d", "sed -i -e s/a/b/ -e '/x/,$d'", 'sed -ni s/a/b/', 'sed -i 1q', "sed -i 'c x'"],
    ...["sed -i 's/.*//'", "sed -i 's/.//g'", "sed -i 's/a/b/;d'", "sed -Ei 's/\\w//g'", "sed -zi 's/#.*//'"],
    ...["sed -i 's/[a-z]//g'", "sed -i 's|a|b|;2d;s|c|d|'", 'sed --in-place --quiet p', "perl -ni -e 's/a/b/'"],
    ...["perl -i -e 's/a/b/'", "perl -0pi -e 's/a.*//s'", 'awk -i inplace 0', "sd '.*' ''", "yq -i 'del(.a)'"],
  ];
  const swaps = [
    ...['sed -i s/a/b/', "sed -i '' 's/old name/new.*/g'", "sed -i -e '3s|a/b|c|' -e 's/a\\.b/c/; s/^x$/y/'"],
    ...["perl -pi -e 's/\\bold\\b/new/g'", 'sed d'],
  ];
  check(repository({ 'clean.md': 'x' }, { 'new.md': 'x' }), [
    ...cuts.map((command) => [`${command} new.md clean.md`, 'new.md']),
    ...swaps.map((command) => [`${command} new.md`]),
    ['uniq clean.md new.md', 'new.md'],
  ]);
});

describe("a program's output", () => {
  const untracked = { 'plan.md': 'x', 'clip.mp4': 'x', 'a.png': 'x', 'a.ipynb': 'x', app: 'x', 'site2/mine.md': 'x' };
  check(repository({ 'clean.md': 'x', 'docs/index.html': 'x' }, untracked), [
    ['pandoc clean.md -o plan.md', 'plan.md'],
    ['pandoc plan.md -o clean.md'],
    ['gcc main.c -o plan.md', 'plan.md'],
    ['git diff --output=plan.md', 'plan.md'],
    ['ffmpeg -y -i in.mov clip.mp4', 'clip.mp4'],
    ['convert a.png -resize 10% a.png', 'a.png'],
    ['jupyter nbconvert --clear-output --inplace a.ipynb', 'a.ipynb'],
    ['go build -o app .'],
    ['touch plan.md'],
    ['npx vite build --outDir site2', 'site2/mine.md'],
    ['npx playwright test --output=site2', 'site2/mine.md'],
    ['mkdocs build -d site2', 'site2/mine.md'],
    ['npx vite build --outDir docs'],
    ['npx vite build --outDir preview'],
    ['npx tsc --outDir site2'],
  ]);
});

describe('a folder named venv', () => {
  const edited = {
    'venv/tool.py': 'y',
    'venv/lib/mine.py': 'x',
    'api/venv/pyvenv.cfg': 'x',
    'api/venv/CACHEDIR.TAG': 'x',
    'api/venv/bin/activate': 'x',
    'api/venv/lib/python3.12/site-packages/a.py': 'x',
    'api/venv/main.py': 'x',
    'web/venv/pyvenv.cfg': 'x',
    'web/venv/Lib/site-packages/a.py': 'x',
    'ml/venv/conda-meta/history': 'x',
    'ml/venv/ssl/cert.txt': 'x',
    'src/target/arm.rs': 'x',
  };
  const repo = repository({ 'venv/tool.py': 'x', 'venv/clean.py': 'x' }, edited);
  check(repo, [
    ['rm -rf venv', 'venv/lib/mine.py', 'venv/tool.py'],
    ['rm venv/lib/mine.py venv/clean.py', 'venv/lib/mine.py'],
    ['echo > venv/tool.py', 'venv/tool.py'],
    ['rm -rf api/venv', 'api/venv/main.py'],
    ['rm -rf web ml gone/venv'],
    ['rm api/venv/lib/python3.12/site-packages/a.py'],
  ]);

  test.each(['mine.py', 'arm.rs'])('a search that deletes %s looks into it', (name) => {
    expect(keepsOf(repo.judge(`find . -name '${name.replace('.', '*')}' -delete`))).toHaveLength(1);
  });
});
