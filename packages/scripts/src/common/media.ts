/** An error with `forScript: true` is raised in the script. Any other is the caller's own, and is thrown back to it. */
export type ReadMedia = (part: unknown) => Promise<Uint8Array>

export const isForScript = (cause: unknown): boolean =>
  typeof cause === "object" && cause !== null && "forScript" in cause && cause.forScript === true
