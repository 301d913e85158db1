const isWordCharacter = (character = ''): boolean => /\w/.test(character)

/** Where a text stands by itself: not inside a longer word or number, though a number may have its unit. */
export function occurrencesOf(text: string, within: string): number[] {
  const found: number[] = []
  for (
    let at = within.indexOf(text);
    text && at >= 0;
    at = within.indexOf(text, at + text.length)
  ) {
    const end = at + text.length
    const [before, after] = [within.slice(Math.max(0, at - 2), at), within.slice(end, end + 2)]
    const joinsBefore = /^\d/.test(text)
      ? /[\da-uw-z_]$|\d[.:]$/i.test(before)
      : isWordCharacter(text[0]) && isWordCharacter(before.at(-1))
    const joinsAfter = /\d$/.test(text)
      ? /^[.:]?\d/.test(after)
      : isWordCharacter(text.at(-1)) && isWordCharacter(after[0])
    if (!joinsBefore && !joinsAfter) found.push(at)
  }
  return found
}

export const spliced = (text: string, at: number, old: string, wanted: string): string =>
  text.slice(0, at) + wanted + text.slice(at + old.length)
