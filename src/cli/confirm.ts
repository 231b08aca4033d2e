/** Asks a yes-or-no question. Undefined when there is no terminal to ask in. */
export async function confirm(message: string): Promise<boolean | undefined> {
  if (!process.stdin.isTTY) return undefined;
  const prompts = await import('@clack/prompts');
  return (await prompts.confirm({ message, initialValue: false })) === true;
}
