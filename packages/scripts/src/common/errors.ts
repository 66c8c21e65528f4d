/** A script cannot be used as it is. The message starts with the file, and the line where there is one. */
export class ScriptMistake extends Error {
  override readonly name = "ScriptMistake"
}

/** A script died, gave no answer in time, or changed on disk while it ran. */
export class ScriptStopped extends Error {
  override readonly name = "ScriptStopped"
}

export const messageOf = (cause: unknown): string =>
  String(typeof cause === "object" && cause !== null && "message" in cause ? cause.message : cause)
