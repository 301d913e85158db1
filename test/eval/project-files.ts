/** Parts that the evaluation's projects are made of. */

export const lines = (count: number, line: (number: number) => string): string =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join('')

export const skill = (name: string, description: string, body: string): Record<string, string> => ({
  [`.agents/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`,
})
