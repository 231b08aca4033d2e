import { expect, test } from 'vitest';
import { readAwk } from '../../src/effects/code/awk.ts';
import { readJavaScript } from '../../src/effects/code/javascript.ts';
import { readPerl } from '../../src/effects/code/one-liners.ts';
import { readPython } from '../../src/effects/code/python.ts';
import { readSed } from '../../src/effects/code/sed.ts';
import { readSql } from '../../src/effects/code/sql.ts';

const READERS = { sed: readSed, awk: readAwk, perl: readPerl, sql: readSql, python: readPython, js: readJavaScript };

test.each([
  ['sed', 's/e/w/g;/w/,$!{y/e/w/;p}', 'plain'],
  ['sed', 's/[/]e/x/', 'plain'],
  ['sed', '1a\\\ne w', 'plain'],
  ['sed', 's/a/b/ge', 'acts'],
  ['sed', '\\,a,e id', 'acts'],
  ['sed', 's/a/b', 'unclear'],
  ['awk', '/a|b/ || $1 > 2 { print "x|y > z" }', 'plain'],
  ['awk', '{ "id" | getline v }', 'acts'],
  ['awk', '{ x = 1 / 2; system("id"); y = 3 / 4 }', 'acts'],
  ['perl', 's/a/b/g if /c/; print', 'plain'],
  ['perl', 's/a/b()/e', 'unclear'],
  ['perl', 's/a/@{[ b() ]}/', 'unclear'],
  ['perl', 'print `id`', 'acts'],
  ['sql', "select count(*) from a where b = ';drop'; \n\\dt", 'plain'],
  ['sql', 'select * into b from a', 'unclear'],
  ['sql', 'explain analyze delete from a', 'unclear'],
  ['sql', "select 'a\\'; drop table a; --'", 'unclear'],
  ['sql', 'pragma user_version = 2', 'unclear'],
  ['python', 'import json\ndef f(a): return len(a)\nprint(f("os.system()"))', 'plain'],
  ['python', 'for commit in []: print(commit)', 'plain'],
  ['python', 'db.commit()', 'acts'],
  ['python', 'import shop; print(shop.VERSION)', 'plain'],
  ['python', 'import shop; shop.cache.clear()', 'unclear'],
  ['python', 'from shop import wipe as print; print()', 'unclear'],
  ['python', 'from shop import wipe; sorted([1], key=wipe)', 'unclear'],
  ['python', 'import shop.deploy', 'unclear'],
  ['python', 'import sys; open(sys.argv[1], "w")', 'unclear'],
  ['python', 'p = "a"\nfor p in names: open(p, "w")', 'unclear'],
  ['python', 'w = open; w("/etc/a", "w")', 'unclear'],
  ['python', 'import os; print(f"{os.system(1)}")', 'acts'],
  ['python', 'import os; list(map(os.remove, "a"))', 'acts'],
  ['python', 'from pathlib import Path; Path("a").replace("b")', 'acts'],
  ['js', 'const f = (a) => a.trim(); console.log(`${f("exec")}`)', 'plain'],
  ['js', 'require("./db").drop()', 'unclear'],
  ['js', 'require("./scripts/deploy.js")', 'unclear'],
  ['js', 'require("fs")["rm" + "Sync"]("a")', 'unclear'],
  ['js', 'require("fs").writeFileSync(process.argv[1], "")', 'unclear'],
  ['js', 'console.log(`${require("fs").rmSync("a")}`)', 'acts'],
  ['js', 'import("node:child_process")', 'acts'],
])('%s: %j is %s', (language, code, nature) => expect(READERS[language](code).nature).toBe(nature));

test.each([
  ['sed', 'r a\ns/x/y/w b', { reads: ['a'], writes: ['b'] }],
  ['awk', '{ getline v < "a"; print (1 > 2) >> "b"; print > $1 }', { reads: ['a'], writes: ['b', '\0'] }],
  ['awk', 'BEGIN { print ENVIRON["A"] }', { variables: ['A'] }],
  ['python', 'p = "b"\nopen(p, mode="a").write(open("a", "rb").read())', { reads: ['a'], writes: ['b'] }],
  ['python', 'for p in ["x/.env"]: print(open(p).read())', { reads: ['x/.env'] }],
  ['python', 'for p in sorted(["x/.env"]): print(open(p).read())', { reads: ['\0', 'x/.env'] }],
  ['js', 'fs.writeFileSync("b", fs.readFileSync("a"))', { reads: ['a'], writes: ['b'] }],
])('%s: %j names what it opens', (language, code, files) => expect(READERS[language](code)).toMatchObject(files));
