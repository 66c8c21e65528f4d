import { printPlain } from "@trajmill/dialects/plain/print"
import type { AnswerStore } from "@trajmill/engine/answer-store"
import { keyOf } from "@trajmill/engine/digest"
import { attempt, type RunError, usageError } from "@trajmill/engine/errors"
import { asBuffer } from "@trajmill/io/json/values"
import type { Answer } from "@trajmill/scripts/answer"
import { Host } from "@trajmill/scripts/host"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { PassingRow } from "../pass/passing-row.ts"
import { isMeantFor, type NumberedStep, readMediaPart } from "../pass/verdicts.ts"
import type { UsersScript } from "../scripting/unit-fields.ts"
import { scriptOfStep } from "../steps/script.ts"
import type { Step, Waiting } from "../steps/step.ts"
import type { StoredAnswer } from "../steps/stored-answer.ts"
import { waitForScript } from "../values/script-errors.ts"
import type { Asker, Question } from "./asker.ts"
import { ScriptInputs } from "./script-inputs.ts"

function asStored(answer: Answer): StoredAnswer {
  if (!("row" in answer)) return answer
  const blobs = answer.blobs.map((blob) => asBuffer(blob).toString("base64"))
  return { text: answer.row, blobs: blobs.length > 0 ? blobs : undefined }
}

const mediaHashesOf = ({ draft, media }: PassingRow): unknown[] =>
  draft.media.map((_, index) => media.factsOf(index)?.sha256)

/** One copy of the script gets all rows. It starts with the first row that has no stored answer. */
export const openScriptAsker = (
  step: Step,
  open: NumberedStep,
  store: AnswerStore,
): Effect.Effect<Asker, never, Scope.Scope> =>
  Effect.gen(function* () {
    const { script, files, functionName } = scriptOfStep(step) as UsersScript
    const { concurrency, timeoutSeconds } = step.waiting as Waiting
    const places = yield* Effect.makeSemaphore(concurrency)
    const inputs = new ScriptInputs(store, script.digest)
    const spent = { requests: 0 }

    let started: Promise<Host> | undefined
    let loaded: Promise<Host> | undefined
    async function load(): Promise<Host> {
      started = Host.start(script, files, { functionName, timeoutSeconds, concurrency })
      const host = await started
      await host.loaded
      if ((await host.review()).declared === true)
        throw usageError(
          `${script.name} says that it remembers rows, so it must get them in order. Remove its concurrency.`,
        )
      return host
    }
    yield* Effect.addFinalizer(() =>
      Effect.ignore(
        attempt(async () => {
          const host = await started?.catch(() => undefined)
          await host?.close()
          // It may write its own files as it ends.
          if (host) await inputs.record(host.fileUse.take())
        }),
      ),
    )

    const ask = (row: PassingRow, printed: string): Question["ask"] =>
      Effect.gen(function* () {
        const host = yield* waitForScript(() => (loaded ??= load()))
        const call = (): Promise<Answer> => host.call(printed, row.id, (part) => readMediaPart(row, part))
        const answer = yield* places.withPermits(1)(waitForScript(call))
        spent.requests++
        const files = yield* attempt(() => inputs.record(host.fileUse.take()))
        return { answer: asStored(answer), files, isPassing: "failure" in answer }
      })

    const review: Effect.Effect<void, RunError> = waitForScript(async () => (await loaded)?.requireUnchanged())
    return {
      questionAbout(row) {
        if (!isMeantFor(row, open)) return undefined
        const printed = printPlain(row.draft)
        return { key: keyOf("script", script.digest, printed, mediaHashesOf(row)), ask: ask(row, printed) }
      },
      accepts: ({ files }) => inputs.areUnchanged(files),
      review,
      spent,
    }
  })
