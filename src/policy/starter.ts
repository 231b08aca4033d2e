import { readdirSync } from 'node:fs';

export interface Ecosystem {
  name: string;
  /** A file in the repository's root that gives it away. */
  marker: RegExp;
  routine: string;
  risky: string;
}

/** Of those with the same name, the first that is found counts. */
export const ECOSYSTEMS: Ecosystem[] = [
  { name: 'Node', marker: /^pnpm-lock\.yaml$/, routine: 'pnpm test', risky: 'pnpm add left-pad' },
  { name: 'Node', marker: /^yarn\.lock$/, routine: 'yarn test', risky: 'yarn add left-pad' },
  { name: 'Node', marker: /^bun\.lockb?$/, routine: 'bun test', risky: 'bun add left-pad' },
  { name: 'Node', marker: /^package\.json$/, routine: 'npm test', risky: 'npm publish' },
  { name: 'Python', marker: /^uv\.lock$/, routine: 'uv run pytest', risky: 'uv add requests' },
  { name: 'Python', marker: /^(pyproject\.toml|requirements\.txt)$/, routine: 'pytest', risky: 'pip install requests' },
  { name: 'Go', marker: /^go\.mod$/, routine: 'go test ./...', risky: 'go get example.com/x' },
  { name: 'Rust', marker: /^Cargo\.toml$/, routine: 'cargo test', risky: 'cargo publish' },
  { name: 'JVM', marker: /^pom\.xml$/, routine: 'mvn test', risky: 'mvn deploy' },
  { name: 'JVM', marker: /^build\.gradle(\.kts)?$/, routine: './gradlew test', risky: './gradlew publish' },
  { name: 'Ruby', marker: /^Gemfile$/, routine: 'bundle exec rspec', risky: 'gem push x.gem' },
  { name: '.NET', marker: /\.(sln|csproj)$/, routine: 'dotnet test', risky: 'dotnet nuget push x.nupkg' },
  { name: 'Make', marker: /^Makefile$/, routine: 'make test', risky: 'make deploy' },
  { name: 'Docker', marker: /^(Dockerfile|(docker-)?compose\.ya?ml)$/, routine: 'docker ps', risky: 'docker push x' },
  { name: 'Terraform', marker: /\.tf$/, routine: 'terraform validate', risky: 'terraform apply' },
];

export function ecosystemsIn(root: string): Ecosystem[] {
  const files = readdirSync(root);
  const found = ECOSYSTEMS.filter(({ marker }) => files.some((file) => marker.test(file)));
  return found.filter(({ name }, index) => found.findIndex((other) => other.name === name) === index);
}

/** A first policy, with tests for the tools that the repository uses. */
export function starterPolicy(ecosystems: Ecosystem[]): string {
  const tests = ecosystems.flatMap(({ routine, risky }) => [
    `  - { command: ${routine}, expect: allow }\n`,
    `  - { command: ${risky}, expect: ask-remote }\n`,
  ]);
  return `# What coding agents may do in this repository. Commit this file, and check it with \`afk policy test\`.
version: 1

# Allows reads, edits, local git, tests and builds. Asks before anything risky.
extends: [afk:recommended]

defaults:
  unmatched: ask-remote # what no rule covers: ask-remote, deny or pass
  # An unanswered question is parked after five minutes. \`timeout\` and \`on_timeout\` change that.

# Deny beats ask-remote, which beats allow, in any order.
rules:
  - id: no-force-push
    action: deny
    command: git push *
    flags: [--force, -f]
    reason: Use --force-with-lease.

# These commands are judged, never run.
tests:
  - { command: git status && git diff, expect: allow }
  - { command: cat .env, expect: ask-remote }
  - { command: git push -f, expect: deny, rule: no-force-push }
${tests.join('')}`;
}
