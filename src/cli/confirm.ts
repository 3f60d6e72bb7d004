/** Asks yes or no. Where there is no terminal to ask in, the answer is `usual`, which is also what Enter gives. */
export async function confirmed(message: string, usual: boolean): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return usual;
  const { confirm } = await import('@clack/prompts');
  return (await confirm({ message, initialValue: usual, output: process.stderr })) === true;
}
