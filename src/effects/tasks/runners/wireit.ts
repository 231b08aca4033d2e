import { posix } from 'node:path';
import { fieldsOf, parsedFile, passingArgs, type Recipe, stringsOf, type TaskName, type TaskRequest } from './plan.ts';

/** What a script that only says `wireit` runs: its dependencies, in any package, and then its own command. */
export function wireitRecipes(asked: TaskName, args: string[], request: TaskRequest): Recipe[] {
  const recipes: Recipe[] = [];
  const visited = new Set<string>();

  function add(task: TaskName, outer: TaskName[]): void {
    const { file, name } = task;
    request.step();
    if (visited.has(`${file}#${name}`)) return;
    visited.add(`${file}#${name}`);
    const [via, cwd] = [[...outer, task], posix.dirname(file)];
    const { wireit, scripts } = parsedFile(file, request, JSON.parse);
    // A dependency may be an ordinary script.
    const { command, dependencies, env } = fieldsOf(fieldsOf(wireit)[name] ?? { command: fieldsOf(scripts)[name] });
    for (const each of stringsOf([dependencies].flat().map((entry) => fieldsOf(entry).script ?? entry))) {
      const [, folder = '.', script = each] = /^(\.[^:]*):(.*)$/s.exec(each) ?? [];
      add({ file: request.resolve(`${folder}/package.json`, cwd), name: script }, via);
    }
    if (typeof command !== 'string') return;
    const variables = Object.entries(fieldsOf(env)).flatMap(([key, value]) => {
      const isInherited = typeof value !== 'string' && request.environment.has(key);
      return isInherited ? [] : stringsOf(fieldsOf(value).default ?? value).map((text) => [key, text]);
    });
    const passed = task === asked ? args : [];
    const text = passingArgs(command, passed);
    recipes.push({ via, text, cwd, args: passed, environment: Object.fromEntries(variables) });
  }

  add(asked, []);
  return recipes;
}
