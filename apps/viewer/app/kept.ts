function unlessRefused<A>(use: () => A): A | undefined {
  try {
    return use()
  } catch {
    return undefined
  }
}

/** The browser's storage, which its settings may forbid. The app then goes on without. */
export const kept = {
  get: (key: string) => unlessRefused(() => localStorage.getItem(key)) ?? null,
  set: (key: string, value: string | undefined) =>
    unlessRefused(() => (value === undefined ? localStorage.removeItem(key) : localStorage.setItem(key, value))),
  startingWith: (prefix: string): string[] =>
    unlessRefused(() =>
      Object.entries(localStorage).flatMap(([key, value]) => (key.startsWith(prefix) ? value : [])),
    ) ?? [],
}
