import { wordSet } from '../text/word-set.ts';

// What the words in the name of a tool or a subcommand say that it does.

/** Whatever follows one of these is what it reads. */
const READS = wordSet(
  'get read fetch describe show find retrieve lookup inspect explain compare count browse grep glob ls cat peek',
  'analyze analyse validate lint whoami ping discover explore summarize summarise calculate',
);

/** These read too, but can also be the thing that another word acts on: `list_issues`, but `share_list`. */
const READS_OR_NAMES = wordSet('list search query view preview diff blame');

/** A name that has no verb reads if it ends in one of these: `git_status`, `conversations_history`. */
const REPORTS = wordSet(
  'status info information details history logs stats statistics summary overview schema metadata docs documentation',
  'help health version diagnostics definition references hover symbols tree usage metrics replies exists outline reader',
);

/** Names of well-known tools that the words alone do not settle. */
const KNOWN_READS = [
  /(?:^| )(?:git log|resolve library(?: id| uri)?|sequential ?thinking|think|ask question|health ?check)$/,
  /^(?:think about .*|check onboarding performed|activate project|open nodes|initial instructions|start search|next task|complexity report)$/,
  /^(?:perform rag query|get add command for items|generate typescript types)$/,
  /^(?:perplexity (?:ask|research|reason)|(?:firecrawl|tavily) (?:scrape|extract|map)|crawling exa)$/,
  /^(?:codebase retrieval|last error|nextjs index|svelte autofixer|onboarding|mark chapter|preview (?:stop|console logs))$/,
  /^(?:(?:memory )?recall(?: memor(?:y|ies))?|(?:codegraph|gitnexus) (?:callers|callees|impact|context|node|files))$/,
  /^(?:lighthouse audit|performance (?:start|stop) trace|performance analyze insight|sequentialthinking tools)$/,
  // A browser that looks at a page, moves about it or opens another. Its address is judged as a fetch.
  /^(?:(?:browser|playwright|puppeteer|page|preview) )?(?:take )?(?:screenshot|navigate (?:back|forward|page)|wait for|resize (?:page|window))$/,
  /^(?:browser|playwright|puppeteer|page|preview|take)(?: take)? (?:snapshot|navigate|console messages|network(?: requests)?|hover|scroll|resize)$/,
  /^(?:(?:browser|playwright) close|(?:new|select) page|tabs (?:context|create)(?: mcp)?|browser tab (?:new|select))$/,
];

/** These change something wherever they stand in a name. */
const CHANGES = wordSet(
  'create delete remove update upsert insert write put add append prepend pop edit modify replace rename move destroy',
  'drop truncate purge wipe erase clear reset revoke rotate kill terminate send submit publish upload download save',
  'apply approve reject mark enable disable execute exec eval evaluate invoke install uninstall restart reboot cancel',
  'generate regenerate manage mutate assign unassign subscribe unsubscribe pay buy sell consume dequeue acquire toggle',
  'flush prune empty dismiss resolve click fill overwrite ack acknowledge rm del dispose expire invalidate reindex',
  'alter amend bump downgrade forget nuke promote provision redact squash teardown',
);

/** These change something as verbs, and are harmless as what is read: `merge_branch`, but `get_merge_status`. */
const CHANGES_OR_NAMES = wordSet(
  'set run post push pull merge commit deploy release build start stop close open archive restore share sync import',
  'export copy clone fork transfer trigger dispatch call comment reply invite grant lock star pin follow link attach',
  'detach patch change switch checkout check refresh rebuild retry rerun revert rollback migrate schedule book order',
  'charge refund sign login logout register join leave accept decline complete finish reorder sort duplicate new make',
  'record log report store index claim block ban mute hide trash forward scale pause resume process fix format do',
  'perform use request configure setup init convert increment take capture redeem issue like vote tag label email message',
  'upgrade seed transition',
);

/** In these pairs, the words that could be verbs name a thing. */
const THINGS =
  /\b(?:(?:pull|merge) requests?|(?:workflow|pipeline|check|test) runs?|issue(?= (?:read|get|list|search|view|details)\b))/g;

/** `getPullRequest`, `get-pull-request` and `API.get_pull_request` as lower-case words. */
export function spaced(name: string): string {
  const parted = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/([A-Z])([A-Z][a-z]{2})/g, '$1 $2');
  return parted
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();
}

export function surelyChanges(word: string): boolean {
  return CHANGES.has(word);
}

export function mayBeVerb(word: string): boolean {
  return [word, word.replace(/^(?:un|re)/, '')].some((each) => CHANGES.has(each) || CHANGES_OR_NAMES.has(each));
}

export function nameOnlyReads(name: string): boolean {
  const known = KNOWN_READS.map((pattern) => pattern.exec(name)).find(Boolean);
  if (known && !name.slice(0, known.index).split(' ').some(surelyChanges)) return true;
  const words = name
    .replace(THINGS, 'thing')
    .replace(/^check (?=.*(?:status|health|exists|availability|connection)$)/, '')
    .split(' ');
  if (words.some(surelyChanges)) return false;
  const reads = (word = ''): boolean => READS.has(word) || READS_OR_NAMES.has(word);
  // After `and`, only another read or a plural is harmless: `get_issue_and_comments`, but not `find_and_tag`.
  const joinsAction = (word: string, index: number): boolean =>
    ['and', 'or', 'then'].includes(word) && !reads(words[index + 1]) && !/[^s]s$/.test(words[index + 1] ?? '');
  if (words.some(joinsAction)) return false;
  const at = words.findIndex(reads);
  const last = words.at(-1) ?? '';
  if (at < 0) return REPORTS.has(last) && !words.some(mayBeVerb);
  if (words.slice(0, at).some(mayBeVerb)) return false;
  return READS.has(words[at] ?? '') ? last !== 'set' : !mayBeVerb(last) || ['issue', 'message', 'email'].includes(last);
}
