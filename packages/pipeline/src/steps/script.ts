import { basename, resolve } from "node:path"
import { usageError } from "@trajmill/engine/errors"
import { bundleScript, type Script } from "@trajmill/scripts/bundle"
import { Host, numbersOf } from "@trajmill/scripts/host"
import * as Schema from "effect/Schema"
import type { UsersScript } from "../scripting/unit-fields.ts"
import { asRunError, SCRIPT_SECONDS } from "../values/script-errors.ts"
import { listOf, Path, Seconds } from "../values/values.ts"
import { ExpressionText } from "./reshaping.ts"
import type { GivenExpressions, ScriptHost, Step, StepKind } from "./step.ts"
import { Concurrency, WHERE_FIELD } from "./step.ts"
import { answerFor, type StoredAnswers } from "./stored-answer.ts"

const FUNCTION_NAME = "transform"

type Code = Pick<UsersScript, "files" | "timeoutSeconds">

const Entry = Schema.Struct({
  script: Path.annotations({ description: "a Python or JavaScript file that changes a row" }),
  depends: Schema.optional(listOf(Path)).annotations({ description: "other files that its results depend on" }),
  timeout: Schema.optional(Seconds).annotations({ description: "the seconds that a row may take (default: 600)" }),
  group: Schema.optional(ExpressionText("extra.task")).annotations({
    description: "a CEL expression: the script gets a list of all rows that have one value for it",
  }),
  concurrency: Schema.optional(Concurrency),
  ...WHERE_FIELD,
})

/** Stands in for a script whose answers are known. */
const replaying = (script: Script, answers: StoredAnswers): ScriptHost => ({
  numbers: numbersOf(script),
  async call(_, id) {
    const answer = answerFor(answers, id)
    if (!("text" in answer)) return answer
    return { row: answer.text, blobs: answer.blobs?.map((blob) => Buffer.from(blob, "base64")) ?? [] }
  },
})

export const script: StepKind<typeof Entry.Type, Script, Code> = {
  name: "script",
  version: 1,
  entry: Entry,
  changesMedia: true,
  makesRows: true,
  mergesRows: true,
  expressions: ({ group }): GivenExpressions => (group === undefined ? {} : { group: { text: group } }),
  async load({ script: path, depends = [], timeout = SCRIPT_SECONDS, concurrency, group }, { folder }) {
    if (concurrency && group)
      throw usageError(
        `${path} has both group and concurrency. Ask about each row in one step, and group them in the next.`,
      )
    const others = depends.map((other) => resolve(folder, other))
    const { script, files } = await bundleScript(resolve(folder, path), others).catch(asRunError)
    const waiting = concurrency ? { concurrency, timeoutSeconds: timeout } : undefined
    return { label: basename(path), settings: script, code: { files, timeoutSeconds: timeout }, waiting }
  },
  async open(script, code, answers) {
    if (answers) return replaying(script, answers)
    const { files, timeoutSeconds } = code
    const host = await Host.start(script, files, { functionName: FUNCTION_NAME, timeoutSeconds }).catch(asRunError)
    await host.loaded.catch((cause) => host.close().then(() => asRunError(cause)))
    return host
  },
}

/** Undefined for a step of any other kind, and for one that a worker got without its code. */
export const scriptOfStep = ({ kind, settings, code }: Step): UsersScript | undefined =>
  kind === script.name && code
    ? { script: settings as Script, functionName: FUNCTION_NAME, ...(code as Code) }
    : undefined
