import { type RunEffect, UNKNOWN } from '../../core/effect.ts';

/** Options of curl that send nothing of the user's, and save nothing. */
const PLAIN_OPTION =
  /^(?:-[sSLfIi]+|-[mAwHoX]|--(?:silent|show-error|location|fail|head|include|compressed|max-time|connect-timeout|retry|user-agent|write-out|header|output|request))$/;
const PLAIN_VALUE =
  /^(?:(?:-m|--max-time|--connect-timeout|--retry)=[\d.]+|(?:-o|--output)=(?:\/dev\/null|NUL)|(?:-X|--request)=(?:GET|HEAD)|(?:-w|--write-out)=[^@\0]*|(?:-A|--user-agent)=[\w /.;:(),-]{0,160}|(?:-H|--header)=[Aa]ccept: ?[\w/.+*,; =-]{0,80})$/;

/** A package, a program or an installer is not a page. */
const DOWNLOAD =
  /\/(?:download|archive|resolve|tarball|zipball)\b|\.(?:t?gz|xz|bz2|zip|whl|exe|deb|dmg|sh|ps1)(?:[?#]|$)/i;

/** Whether this is curl showing a page, as the agent's own fetch would: a GET with no credentials, kept in no file. */
export function onlyShowsPage(url: string, { program, flags, part }: RunEffect): boolean {
  const isSaved = />(?!&| ?\/dev\/null)/.test(part);
  const isPlainUrl = /^https:\/\/[^/@]+(?:\/|$)/.test(url) && !url.includes(UNKNOWN) && !DOWNLOAD.test(url);
  const isPlain = (flag: string): boolean => (flag.includes('=') ? PLAIN_VALUE : PLAIN_OPTION).test(flag);
  return program === 'curl' && isPlainUrl && !isSaved && flags.every(isPlain);
}
