import { basename, relative } from 'node:path';
import { done, type Feedback, refusal } from '../../approval/card/responses.ts';
import { safeLine } from '../../approval/card/wording.ts';
import { configOrDefaults } from '../../state/config.ts';
import { restoreCopy } from '../../state/kept/restore.ts';
import { type KeptCopy, keptCopies } from '../../state/kept/store.ts';
import { clock } from '../../text/duration.ts';
import { plural } from '../../text/visible.ts';
import { messageOf } from '../../user-error.ts';
import { type Bot, mayAnswer, notPermitted, personOf, type Tap } from './answers.ts';
import { type Content, placeOf } from './api/outbox.ts';
import { buttonData, line, lines, paragraphs } from './markup.ts';

/** The action of a button that restores a copy. */
export const RESTORE = 'restore';

const MOST_LISTED = 6;
const MOST_NAMED = 3;

function copiesIn(home: string): KeptCopy[] {
  return keptCopies(home, configOrDefaults(home).config);
}

function describe({ time, project, call, files }: KeptCopy, index: number): string {
  const names = files.slice(0, MOST_NAMED).map(({ path }) => line(relative(project, path), 80));
  return lines(
    `<b>${index + 1}.</b> ${line(basename(project), 40)} · ${clock(Date.parse(time), Date.now())}`,
    `<code>${line(call, 150)}</code>`,
    names.join(', ') + (files.length > MOST_NAMED ? ` and ${files.length - MOST_NAMED} more` : ''),
  );
}

/** The answer to `/undo`: the newest copies, each with a button. */
export function undoList({ home }: Bot): Content {
  const copies = copiesIn(home).slice(0, MOST_LISTED);
  if (copies.length === 0) return { html: 'No copies are kept.' };
  return {
    html: paragraphs(...copies.map(describe), 'Restoring keeps a copy of whatever it replaces.'),
    buttons: copies.map(({ id, files }, index) => [
      {
        text: `Restore ${index + 1}: ${safeLine(basename(files[0]?.path ?? ''), 30)}`,
        callback_data: buttonData(id, RESTORE),
      },
    ]),
  };
}

export function tapRestore(bot: Bot, { id, from, message }: Tap): Feedback {
  if (!mayAnswer(bot, from)) return notPermitted(from);
  try {
    const copy = copiesIn(bot.home).find((each) => each.id === id);
    if (!copy) return refusal('Not restored: that copy is no longer kept');
    const { paths, replaced } = restoreCopy(bot.home, copy);
    if (paths.length === 0) return done('The files are already as they were kept.');
    const html = lines(
      `${line(personOf(from).name, 40)} restored ${plural(paths.length, 'file')} from before <code>${line(copy.call, 150)}</code>.`,
      replaced && 'What was there is kept: see /undo.',
    );
    void bot.outbox.edit(placeOf(message), { html }, 'reply');
    return done('Restored.');
  } catch (error) {
    return refusal(`Not restored: ${messageOf(error)}`);
  }
}
