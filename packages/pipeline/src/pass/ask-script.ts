import { printPlain } from "@trajmill/dialects/plain/print"
import { type Revision, revise } from "@trajmill/dialects/plain/revise"
import { elementTexts, memberTexts } from "@trajmill/io/json/text"
import type { Answer } from "@trajmill/scripts/answer"
import type { ScriptHost } from "../steps/step.ts"
import { groupsIn, poolMedia } from "./gathering.ts"
import { addMade, split } from "./making.ts"
import type { PassingRow } from "./passing-row.ts"
import { adopt, checkRevision, isMeantFor, leaveOut, type NumberedStep, readMediaPart, reject } from "./verdicts.ts"

type Rows = Extract<Answer, { row: string }>

/** Stops the rows if the answer is a failure or a reason. */
function unlessStopping(answer: Answer, rows: ReadonlyArray<PassingRow>, step: NumberedStep): Rows | undefined {
  if ("row" in answer) return answer
  for (const row of rows) {
    if ("reason" in answer) leaveOut(row, step, answer.reason)
    else reject(row, step, [{ code: "step-failed", message: answer.failure, published: answer.published }])
  }
  return undefined
}

const isList = (json: string): boolean => json.startsWith("[")

async function askAboutRow(row: PassingRow, step: NumberedStep, host: ScriptHost): Promise<void> {
  const { draft } = row
  const printed = printPlain(draft)
  const answer = unlessStopping(await host.call(printed, row.id, (part) => readMediaPart(row, part)), [row], step)
  if (!answer) return
  const revisionTo = (json: string) => (): Revision => revise(draft, json, host.numbers, answer.blobs, printed)
  if (!isList(answer.row)) return adopt(row, [step], checkRevision(revisionTo(answer.row)))
  for (const [place, json] of elementTexts(answer.row).entries()) addMade(row, place, step, revisionTo(json))
  split(row, step)
}

function idIn(json: string): unknown {
  const id = json.startsWith("{") ? memberTexts(json).get("id") : undefined
  return id === undefined ? undefined : JSON.parse(id)
}

async function askAboutGroup(rows: ReadonlyArray<PassingRow>, step: NumberedStep, host: ScriptHost): Promise<void> {
  const [first] = rows
  if (!first) return
  poolMedia(rows)
  const given = new Map(rows.map((row) => [row.id, { row, draft: row.draft, printed: printPlain(row.draft) }]))
  const json = `[${Array.from(given.values(), ({ printed }) => printed)}]`
  const label = `${first.id} and its group`
  const answer = unlessStopping(await host.call(json, label, (part) => readMediaPart(first, part)), rows, step)
  if (!answer) return

  const returned = new Map<PassingRow, () => Revision>()
  for (const [place, text] of (isList(answer.row) ? elementTexts(answer.row) : [answer.row]).entries()) {
    const named = given.get(idIn(text) as string)
    const { row, draft, printed } = named ?? (given.get(first.id) as NonNullable<typeof named>)
    const revision = (): Revision => revise(draft, text, host.numbers, answer.blobs, printed)
    if (named && !returned.has(row)) returned.set(row, revision)
    else addMade(first, place, step, revision)
  }
  for (const row of rows) {
    const revision = returned.get(row)
    if (revision) adopt(row, [step], checkRevision(revision))
    else leaveOut(row, step, "not-returned")
  }
}

/** Sends the user's code a whole batch, so that it has the next row before it asks. */
export async function askScript(all: ReadonlyArray<PassingRow>, step: NumberedStep, host: ScriptHost): Promise<void> {
  const rows = all.filter((row) => isMeantFor(row, step))
  await Promise.all(
    step.takesGroups
      ? Array.from(groupsIn(rows), (group) => askAboutGroup(group, step, host))
      : rows.map((row) => askAboutRow(row, step, host)),
  )
}
