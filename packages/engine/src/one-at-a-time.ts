/** For what serves one call at a time, where calls can come together. */
export function oneAtATime() {
  let last: Promise<unknown> = Promise.resolve()
  return <A>(act: () => Promise<A>): Promise<A> => {
    const result = last.then(act)
    last = result.catch(() => {})
    return result
  }
}
