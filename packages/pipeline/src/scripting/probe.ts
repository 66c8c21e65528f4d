import { ScriptMistake } from "@trajmill/scripts/common/errors"
import type { Answer, MemorySigns } from "@trajmill/scripts/common/runner"
import type { Host } from "@trajmill/scripts/host"
import type { UsersScript } from "./unit-fields.ts"

/** A call that a script answered with a row. */
export interface KeptCall {
  readonly question: Parameters<Host["call"]>
  readonly answer: Answer
}

export const DECLARED = "it says so"

/** How a script says whether it remembers rows. */
export function declaration({ script }: UsersScript, remembers: boolean): string {
  if (script.language === "python") return `remembers_rows = ${remembers ? "True" : "False"}`
  return `export const remembersRows = ${remembers}`
}

function areSame(a: Answer, b: Answer): boolean {
  if (!("row" in a && "row" in b)) return false
  return a.row === b.row && a.blobs.every((blob, at) => Buffer.compare(blob, b.blobs[at] as Uint8Array) === 0)
}

/** No new process forgets what is in a file, so the calls that were made cannot be taken back. */
const remembersInFile = (user: UsersScript, file: string) =>
  new ScriptMistake(
    `${user.script.name} seems to remember rows in ${file}, and trial calls have changed that file. Put it back as it was, and add the line "${declaration(user, true)}" to the script. If no answer depends on an earlier row, add "${declaration(user, false)}".`,
  )

interface Trial {
  readonly user: UsersScript
  readonly host: Host
  readonly signs: MemorySigns
  /** The unit's first. */
  readonly kept: KeptCall | undefined
  readonly asksTwice: boolean
  /** Gives a new host, once the old one is closed. */
  restart(): Promise<Host>
}

/** Once a unit's rows are answered, says how the script has shown that it remembers rows, if it has. */
export async function signOfMemory({
  user,
  host,
  signs,
  kept,
  asksTwice,
  restart,
}: Trial): Promise<string | undefined> {
  if (signs.declared !== null) return signs.declared ? DECLARED : undefined
  const change = signs.changed === null ? undefined : `it changes ${signs.changed}`
  // Random answers differ in any case, so asking again would show nothing.
  if (kept === undefined || signs.hasDrawn || (change === undefined && !asksTwice)) return change
  const second = change === undefined ? await host.call(...kept.question) : undefined
  if (second !== undefined && areSame(second, kept.answer)) return undefined

  await host.close()
  host.fileUse.take()
  if (change !== undefined && !host.fileUse.hasRewritten) return change
  // A new process has forgotten the row. If its answer is another again, the script asks a model or the clock.
  const fresh = await restart()
  const anew = await fresh.call(...kept.question)
  await fresh.review()
  const file = fresh.fileUse.foundWorkOf(host.fileUse)
  if (file !== undefined && "reason" in anew && (second === undefined || "reason" in second))
    throw remembersInFile(user, file)
  const wasLeftOutAsSeen = second !== undefined && "reason" in second && "row" in anew
  return (
    change ??
    (wasLeftOutAsSeen || areSame(anew, kept.answer) ? "it answers a row differently the second time" : undefined)
  )
}
