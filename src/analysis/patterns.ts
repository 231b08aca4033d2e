import type { Matcher, Rule } from '../decide/rule.ts';
import { compileMatchers, MATCHER_KEYS, NARROWING_KEYS } from '../policy/syntax/compile-matchers.ts';
import type { PolicyFile } from '../policy/syntax/policy-file.ts';

/** One entry of a rule's lists, as it was written and as it matches. */
export interface Pattern {
  rule: Rule;
  key: (typeof MATCHER_KEYS)[number];
  text: string;
  matchers: Matcher[];
}

export function patternsOf({ rules, folder }: PolicyFile): Pattern[][] {
  return rules.map(({ rule, spec }) => {
    const narrowing = Object.fromEntries(NARROWING_KEYS.map((key) => [key, spec[key]]));
    const restricts = spec.action !== 'allow';
    const compilation = { folder, restricts, loosePaths: restricts, report() {} };
    return MATCHER_KEYS.flatMap((key) =>
      (spec[key] ?? []).map((text) => ({
        rule,
        key,
        text,
        matchers: compileMatchers({ [key]: [text], ...narrowing }, [], compilation),
      })),
    );
  });
}

/** Equal for rules that do the same to what they match. */
export function termsKey(rule: Rule): string {
  const { label, except, exceptBy, when, observe, expires, timeout, approvers, overrides, notify } = rule;
  return JSON.stringify({
    action: label.action,
    except,
    exceptBy,
    when,
    observe,
    expires,
    timeout,
    approvers,
    overrides,
    notify,
  });
}

/** Equal for matchers that match the same, on the same terms. */
export function matcherKey(rule: Rule, matcher: Matcher): string {
  return termsKey(rule) + JSON.stringify(matcher);
}
