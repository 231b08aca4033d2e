import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';

const COLUMNS = 104;
const [CHARACTER_WIDTH, LINE_HEIGHT, MARGIN] = [7.83, 18, 16];
const STYLES: Record<string, string> = {
  1: 'fill="#79c0ff"',
  2: 'fill="#8b949e"',
  31: 'fill="#ff7b72"',
  32: 'fill="#7ee787"',
  33: 'fill="#e3b341"',
};

/** One line of terminal output as SVG text, cut at the picture's edge. */
function spansOf(line: string): string {
  let room = COLUMNS;
  const [plain, ...styled] = line.split('\u001b[');
  return [`0m${plain}`, ...styled]
    .map((stretch) => {
      const [, code, whole] = /^(\d+)m(.*)$/.exec(stretch) ?? [];
      const text = whole.length > room ? `${whole.slice(0, room)}${room > 0 ? '…' : ''}` : whole;
      room = Math.max(0, room - whole.length);
      const escaped = text.replace(/[&<>]/g, (found) => `&#${found.charCodeAt(0)};`);
      return STYLES[code] ? `<tspan ${STYLES[code]}>${escaped}</tspan>` : escaped;
    })
    .join('');
}

const env = { ...process.env, FORCE_COLOR: '1' };
const output = execFileSync(process.execPath, ['--import', 'tsx', 'scripts/demo.ts'], { env, encoding: 'utf8' });
const anonymous = output.replaceAll(`approved by ${userInfo().username}`, 'approved by you');
// Without the demo's opening and its closing log.
const lines = anonymous.split('\n\n').slice(1, -1).join('\n\n').split('\n');
const [width, height] = [
  Math.ceil((COLUMNS + 1) * CHARACTER_WIDTH) + 2 * MARGIN,
  lines.length * LINE_HEIGHT + 2 * MARGIN,
];
const texts = lines.map(
  (line, row) =>
    `<text xml:space="preserve" x="${MARGIN}" y="${MARGIN + 13 + row * LINE_HEIGHT}">${spansOf(line)}</text>`,
);
writeFileSync(
  'docs/session.svg',
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
<g font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="13" fill="#e6edf3">
${texts.join('\n')}
</g>
</svg>
`,
);
