import type { Answer, Failure } from "../common/runner.ts"

export interface Answering {
  /** Calls a user's function. Whatever it does becomes an answer. */
  answer(call: () => unknown): Promise<Answer>
  describe(thrown: unknown): string
  toJson(value: unknown): string
}

/**
 * `ownName` gives the name of a stack frame's file if that is the user's.
 * A script's thread runs this function from its text, so it must use nothing outside itself.
 */
export function answering(scriptName: string, ownName: (file: string) => string | undefined): Answering {
  const LONGEST_REASON = 64

  class Flaw extends TypeError {
    path = ""
  }

  const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1)

  function kindOf(value: unknown): string {
    if (typeof value === "string")
      return value === "" ? "an empty string" : `a string of ${[...value].length} characters`
    if (typeof value === "number" && !Number.isFinite(value)) return String(value)
    if (value === undefined || value === null || typeof value === "boolean") return String(value)
    if (Array.isArray(value)) return "a list"
    return typeof value === "object" ? `a value of type ${tagOf(value)}` : `a ${typeof value}`
  }

  // JSON.stringify would refuse a bigint, spell a Buffer out, and silently turn NaN into null and a Map into {}.
  function write(value: unknown, blobs: Uint8Array[], parents: object[]): string {
    if (typeof value === "string") return JSON.stringify(value)
    if (value === null || value === undefined) return "null"
    if (typeof value === "boolean" || typeof value === "bigint" || Number.isFinite(value)) return String(value)
    if (typeof value !== "object") throw new Flaw(kindOf(value))
    const tag = tagOf(value)
    if (tag === "Uint8Array" || tag === "Uint8ClampedArray" || tag === "ArrayBuffer") {
      const copy =
        tag === "ArrayBuffer" ? new Uint8Array(value as ArrayBuffer).slice() : new Uint8Array(value as Uint8Array)
      return `{"$bytes":${blobs.push(copy) - 1}}`
    }
    if (parents.includes(value)) throw new Flaw("a circular reference")
    if ("toJSON" in value && typeof value.toJSON === "function")
      return write(value.toJSON(), blobs, [...parents, value])
    const isList = tag.endsWith("Array")
    if (!isList && tag !== "Object") throw new Flaw(kindOf(value))
    const members: string[] = []
    parents.push(value)
    for (const [key, member] of isList ? (value as unknown[]).entries() : Object.entries(value)) {
      try {
        if (isList) members.push(write(member, blobs, parents))
        else if (member !== undefined) members.push(`${JSON.stringify(key)}:${write(member, blobs, parents)}`)
      } catch (cause) {
        if (cause instanceof Flaw) cause.path = (isList ? `[${key}]` : `.${key}`) + cause.path
        throw cause
      }
    }
    parents.pop()
    return isList ? `[${members.join(",")}]` : `{${members.join(",")}}`
  }

  function placeOf(stack: string): string {
    for (const frame of stack.split("\n")) {
      const [, located, line] = /^\s+at (?:async )?(.+):(\d+):\d+\)?$/.exec(frame) ?? []
      if (located === undefined) continue
      const name = ownName(frame.endsWith(")") ? located.slice(located.indexOf(" (") + 2) : located)
      if (name !== undefined) return `${name}:${line}`
    }
    return scriptName
  }

  function failureOf(thrown: unknown): Failure {
    const published = `${scriptName}: threw a value that is no Error`
    try {
      if (!(thrown instanceof Error))
        return { failure: `${scriptName}: threw ${JSON.stringify(thrown) ?? String(thrown)}`, published }
      const place = placeOf(String(thrown.stack))
      // A script can put anything in `name`.
      const type = /^\w*(Error|Exception)$/.test(thrown.name) ? thrown.name : thrown.constructor.name
      return { failure: `${place}: ${String(thrown)}`, published: `${place}: ${type}` }
    } catch {
      return { failure: `${scriptName}: threw ${kindOf(thrown)}`, published }
    }
  }

  // Each row is written as it comes, since a generator may change it and yield it again.
  async function answerOfGenerator(generator: AsyncIterable<unknown>): Promise<Answer> {
    const blobs: Uint8Array[] = []
    const rows: string[] = []
    for await (const row of generator) rows.push(write(row, blobs, []))
    return { row: `[${rows.join(",")}]`, blobs }
  }

  function answerOf(result: unknown): Answer {
    if (typeof result === "string" && result !== "" && [...result].length <= LONGEST_REASON) return { reason: result }
    const blobs: Uint8Array[] = []
    const row = ["Object", "Array"].includes(tagOf(result)) ? write(result, blobs, []) : ""
    if (/^[[{]/.test(row)) return { row, blobs }
    const advice = `Return the row, a list of rows, or a reason of 1 to ${LONGEST_REASON} characters to leave it out.`
    const failure = `${scriptName}: returned ${kindOf(result)}. ${advice}`
    return { failure, published: failure }
  }

  return {
    describe: (thrown) => failureOf(thrown).failure,
    toJson: (value) => write(value, [], []),
    async answer(call) {
      try {
        const result = await call()
        if (!tagOf(result).endsWith("Generator")) return answerOf(result)
        return await answerOfGenerator(result as AsyncIterable<unknown>)
      } catch (thrown) {
        if (!(thrown instanceof Flaw) || thrown.path === "") return failureOf(thrown)
        const flaw = `${thrown.message} at ${thrown.path.replace(/^\./, "")}`
        return {
          failure: `${scriptName}: returned a row with ${flaw}, which JSON cannot hold.`,
          published: `${scriptName}: returned a row that is not JSON.`,
        }
      }
    },
  }
}
