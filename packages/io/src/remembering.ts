const REMEMBERED_TEXTS = 256

/** For texts that come again and again, such as tool lists. */
export function remembering<A>(compute: (text: string) => A) {
  const known = new Map<string, A>()
  return (text: string): A => {
    let value = known.get(text)
    if (value !== undefined) return value
    if (known.size >= REMEMBERED_TEXTS) known.clear()
    value = compute(text)
    known.set(text, value)
    return value
  }
}

const quotedBefore = remembering((text) => JSON.stringify(text))

/** JSON for a label or a name, of which there are few. */
export const quoted = (text: string | null): string =>
  text === null ? "null" : text.length > 200 ? JSON.stringify(text) : quotedBefore(text)

/** For a text that row after row has. Comparing a long text is many times faster than hashing it. */
export function rememberingLast<A>(compute: (text: string) => A) {
  let last: { readonly text: string; readonly value: A } | undefined
  return (text: string): A => {
    if (last?.text !== text) last = { text, value: compute(text) }
    return last.value
  }
}
