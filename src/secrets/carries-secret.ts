import { readFields } from './fields.ts';
import { findSecrets } from './find-secrets.ts';
import { looksRandom } from './names.ts';

/** Whether a secret shows in any text of a tool's input, percent-encoded or not. */
export function carriesSecret(input: object): boolean {
  // A field's name alone is no evidence here: `pageToken` and `key` hold cursors and ids.
  const { texts, secrets } = readFields(input);
  return [...texts, ...secrets.map(({ value }) => value)].some((given) => {
    const text = given.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
    // In prose, such as a search for `password: authentication failed`, an ordinary word may follow a label.
    const isProse = /\s/.test(given);
    return findSecrets(text).some(
      ({ kind, start, end }) => kind !== 'labelled' || !isProse || looksRandom(text.slice(start, end)),
    );
  });
}
