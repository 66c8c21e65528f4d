import { printPlain } from "@trajmill/dialects/plain/print"
import { revise } from "@trajmill/dialects/plain/revise"
import type { ScriptHost } from "../steps/step.ts"
import type { PassingRow } from "./passing-row.ts"
import { adopt, checkRevision, isMeantFor, leaveOut, type NumberedStep, readMediaPart, reject } from "./verdicts.ts"

async function askAbout(row: PassingRow, step: NumberedStep, host: ScriptHost): Promise<void> {
  const { draft } = row
  const printed = printPlain(draft)
  const answer = await host.call(printed, row.id, (part) => readMediaPart(row, part))
  if ("failure" in answer)
    reject(row, step, [{ code: "step-failed", message: answer.failure, published: answer.published }])
  else if ("reason" in answer) leaveOut(row, step, answer.reason)
  else {
    const checked = checkRevision(() => revise(draft, answer.row, host.numbers, answer.blobs, printed))
    adopt(row, [step], checked)
  }
}

/** Sends the user's code a whole batch, so that it has the next row before it asks. */
export async function askScript(rows: ReadonlyArray<PassingRow>, step: NumberedStep, host: ScriptHost): Promise<void> {
  await Promise.all(rows.filter((row) => isMeantFor(row, step)).map((row) => askAbout(row, step, host)))
}
