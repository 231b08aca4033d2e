const BASE_62 = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789';

/** The same random-looking text for the same seed. */
export function noise(length: number, seed = length, alphabet = BASE_62): string {
  let state = seed * 7919 + 17;
  return Array.from({ length }, () => {
    state = (state * 48271) % 2147483647;
    return alphabet[state % alphabet.length];
  }).join('');
}

const edge = (word: string) => `-----${word} ${['PRIVATE', 'KEY'].join(' ')}-----`;

/** Built at run time, so that the repository holds nothing in the shape of a secret. */
export const SECRETS = {
  PASSWORD: `${noise(12)}7q`,
  HEX_KEY: noise(32, 1, '0123456789abcdef'),
  GITHUB: `gh${'p'}_${noise(36)}`,
  STRIPE: `sk_${'live'}_${noise(24)}`,
  AWS: `AK${'IA'}${noise(16, 2, 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567')}`,
  GOOGLE: `AI${'za'}Sy${noise(33)}`,
  PEM: `${edge('BEGIN')}\n${noise(64)}\n${edge('END')}\n`,
};

/** Puts a made-up secret in place of each `{{NAME}}`, in any value that JSON can hold. */
export function withSecrets<Value>(value: Value): Value {
  const escaped = (all, name) => (name in SECRETS ? JSON.stringify(SECRETS[name]).slice(1, -1) : all);
  return JSON.parse(JSON.stringify(value).replace(/\{\{([A-Z_]+)\}\}/g, escaped));
}
