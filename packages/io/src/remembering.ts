const REMEMBERED_TEXTS = 256

/** For texts that come again and again, such as tool lists. */
export function remembering<A>(compute: (text: string) => A) {
  const known = new Map<string, A>()
  return (text: string): A => {
    let value = known.get(text)
    if (value !== undefined || known.has(text)) return value as A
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

/** For what follows from a text and from an object that never changes, such as a tool's schema. */
export function rememberingEach<Subject extends object, A>(compute: (subject: Subject | undefined, text: string) => A) {
  const ofNone = remembering((text) => compute(undefined, text))
  const known = new WeakMap<Subject, (text: string) => A>()
  return (subject: Subject | undefined, text: string): A => {
    if (subject === undefined) return ofNone(text)
    let ofSubject = known.get(subject)
    if (!ofSubject) {
      ofSubject = remembering((other) => compute(subject, other))
      known.set(subject, ofSubject)
    }
    return ofSubject(text)
  }
}
