const YES =
  'y|ya|yes|yea|yeah|yep|yup|ok|okay|k|sure|fine|alright|all right|approved?|allow(?:ed)?|confirm(?:ed)?|proceed|continue|' +
  'go ahead|go for it|go on|do it|run it|ship it|lgtm|looks good|sounds good|of course|\\+1|👍|👌|✅|✔|🆗';
const NO = "n|no|nope|nah|deny|denied|reject(?:ed)?|cancel|don't|do not|👎|❌|🚫";
const COURTESY = 'please|pls|thanks|thank you|thx';

const STARTS_WITH_YES = new RegExp(`^(?:(?:${COURTESY}) )?(?:${YES})\\?* `, 'u');
/** No plain yes or no is longer. */
const LONGEST = 80;

function consistsOf(words: string, phrases: string): boolean {
  const matches = (allowed: string): boolean => new RegExp(`^(?:(?:${allowed}) )+$`, 'u').test(words);
  return words.length <= LONGEST && matches(`${phrases}|${COURTESY}`) && !matches(COURTESY);
}

/** In lower case, each followed by one space. A question mark stays, since `ok?` is no consent. */
function wordsOf(text: string): string {
  const spaced = text
    .toLowerCase()
    .replace(/\ufe0f|\p{Emoji_Modifier}/gu, '')
    .replace(/\p{Extended_Pictographic}/gu, ' $& ')
    .replaceAll('’', "'");
  return `${spaced} `.replace(/(?:[\s.,;:!…–—]|-(?= ))+/g, ' ').trimStart();
}

/** What a reply says. `yes-and-more` could be "yes, and then deploy" or "yes, but not now", so it decides nothing. */
export function yesOrNo(text: string): 'yes' | 'no' | 'all' | 'yes-and-more' | undefined {
  if (/^all[.!]?$/i.test(text)) return 'all';
  const words = wordsOf(text);
  if (consistsOf(words, YES)) return 'yes';
  if (consistsOf(words, NO)) return 'no';
  return STARTS_WITH_YES.test(words) ? 'yes-and-more' : undefined;
}
