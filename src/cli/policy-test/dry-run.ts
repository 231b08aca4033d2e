import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { settingsIn } from '../../agents/claude/settings-files.ts';
import { callOf, SHELL_TOOL, toolCallIn } from '../../agents/claude/tools.ts';
import type { ToolCall } from '../../core/action.ts';
import type { Decision } from '../../core/verdict.ts';
import { type CallContext, decide } from '../../decide/decide.ts';
import type { Policy } from '../../decide/policy.ts';
import { canonicalPath, pathBelow } from '../../effects/paths.ts';
import { livePolicy } from '../../policy/cache/live-policy.ts';
import { isObject, optionalText } from '../../text/json.ts';
import { visibleLine } from '../../text/visible.ts';
import { isUserError, UserError } from '../../user-error.ts';
import { decisionJson, decisionLines } from '../decision-view.ts';
import { paintVerdict, print, printJson } from '../output.ts';
import { workspaceHere } from '../workspace.ts';

export interface DryRunOptions extends Pick<CallContext, 'branch' | 'permissionMode' | 'agent' | 'subagent'> {
  command?: string;
  tool?: string;
  input?: string;
  calls?: string;
  policy?: string;
  json?: boolean;
}

export async function dryRun(options: DryRunOptions): Promise<void> {
  const { command, tool = SHELL_TOOL, input = '{}', calls } = options;
  const policy = await policyAt(process.cwd(), options);
  if (calls !== undefined) return judgeLines(calls, policy, options);

  const call = { tool: toolName(tool), input: command === undefined ? parseObject(input, '`--input`') : { command } };
  const decision = decideHere(policy, call, options);
  if (options.json) printJson(decisionJson(decision, policy));
  else print(...decisionLines(decision, policy));
}

/** As in a session that has this terminal's variables. */
function decideHere(policy: Policy, call: ToolCall, options: DryRunOptions, cwd = process.cwd()): Decision {
  const { branch, permissionMode, agent, subagent } = options;
  const context = { cwd, env: process.env, branch, permissionMode, agent, subagent };
  return decide(policy, callOf(call, settingsIn(process.env).shell), context);
}

/** The live layers are judged even when one is broken, as the hook would judge them, but the run then fails. */
async function policyAt(dir: string, { policy: file }: DryRunOptions): Promise<Policy> {
  if (file !== undefined) return (await import('../policy-loading.ts')).soundFile(file, dir);
  const policy = await livePolicy(workspaceHere(dir));
  if (policy.problems.length > 0) (await import('../policy-loading.ts')).reportLayers(dir);
  return policy;
}

function parseObject(json: string, what: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(json.trim());
  } catch {
    throw new UserError(`${what} is not JSON`);
  }
  if (!isObject(value)) throw new UserError(`${what} is not a JSON object`);
  return value;
}

function toolName(name: string): string {
  if (/^[\w.:-]+$/.test(name.trim())) return name.trim();
  throw new UserError(`\`${visibleLine(name, 60)}\` is not a tool's name`);
}

function callOnLine(fields: Record<string, unknown>): ToolCall {
  const { command } = fields;
  const { tool: name, input: given = {} } = toolCallIn(fields) ?? fields;
  if (typeof name === 'string' && isObject(given)) return { tool: toolName(name), input: given };
  if (name === undefined && typeof command === 'string') return { tool: SHELL_TOOL, input: { command } };
  throw new UserError('the line needs `command`, or `tool_name` and `tool_input`');
}

/** One line out for each line in, a bad one too, so that the two stay in step. */
async function judgeLines(file: string, here: Policy, options: DryRunOptions): Promise<void> {
  const elsewhere = new Map<string, Policy>();
  const policyFor = async (cwd: string): Promise<Policy> => {
    if (pathBelow(here.root, canonicalPath(cwd, here.root, here.platform)) !== undefined) return here;
    const policy = elsewhere.get(cwd) ?? (await policyAt(cwd, options));
    if (elsewhere.size > 32) elsewhere.clear();
    elsewhere.set(cwd, policy);
    return policy;
  };
  const judgeLine = async (line: string): Promise<string> => {
    const fields = parseObject(line, 'the line');
    const call = callOnLine(fields);
    const cwd = optionalText(fields.cwd) ?? process.cwd();
    const policy = await policyFor(cwd);
    const permissionMode = optionalText(fields.permission_mode) ?? options.permissionMode;
    const subagent = fields.agent_id ? (optionalText(fields.agent_type) ?? 'subagent') : options.subagent;
    const decision = decideHere(policy, call, { ...options, permissionMode, subagent }, cwd);
    if (options.json) return JSON.stringify(decisionJson(decision, policy));
    const subject = optionalText(call.input.command) ?? `${call.tool} ${JSON.stringify(call.input)}`;
    const rules = decision.verdict === 'allow' ? '' : `  (${decision.rules.join(', ') || 'unmatched'})`;
    return `${paintVerdict(decision.verdict, decision.verdict.padEnd(10))}  ${visibleLine(subject, 100)}${visibleLine(rules)}`;
  };

  let number = 0;
  for await (const line of createInterface({
    input: file === '-' ? process.stdin : createReadStream(file),
    crlfDelay: Infinity,
  })) {
    number++;
    if (line.trim() === '') continue;
    try {
      print(await judgeLine(line));
    } catch (error) {
      if (!isUserError(error)) throw error;
      const cause = line.includes('\0') ? 'the file is not UTF-8 text' : error.message;
      if (options.json) print(JSON.stringify({ error: cause, line: number }));
      process.stderr.write(`error: ${visibleLine(file)}:${number}: ${cause}\n`);
      process.exitCode = 2;
    }
  }
}
