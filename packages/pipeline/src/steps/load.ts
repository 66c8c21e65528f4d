import { dirname, resolve } from "node:path"
import { attempt, type RunError, usageError } from "@trajmill/engine/errors"
import { quote } from "@trajmill/model/finding"
import type { Host } from "@trajmill/scripts/host"
import * as Effect from "effect/Effect"
import { decodeOptions } from "../values/decode.ts"
import { parseYaml, readText } from "../values/text-files.ts"
import { didYouMean } from "../values/values.ts"
import { type GivenStep, GivenSteps, type StepFunction } from "./given.ts"
import { hostOf, type Step, type StepKind } from "./step.ts"
import { STEP_KINDS } from "./steps.ts"

const FUNCTION = "function"

export const isFunctionStep = ({ kind }: Step): boolean => kind === FUNCTION

const loadEntry = (entry: Readonly<Record<string, unknown>>, folder: string, place: string) =>
  Effect.gen(function* () {
    const names = STEP_KINDS.map(({ name }) => name)
    const [kind, second] = STEP_KINDS.filter(({ name }) => Object.hasOwn(entry, name))
    if (second)
      return yield* usageError(`${place} has both ${kind?.name} and ${second.name}. Start each step with "- ".`)
    if (!kind) {
      const [typed = ""] = Object.keys(entry)
      return yield* usageError(
        `${place}: ${quote(typed)} is not a step. The steps are ${names.join(", ")}.${didYouMean(typed, names)}`,
      )
    }
    const valid = yield* decodeOptions(kind.entry, entry, (path) => [place, ...path.map(String)].join("."))
    return { kind: kind.name, version: kind.version, ...(yield* attempt(() => kind.load(valid, folder))) }
  })

/** `lists` are the YAML files that led here. */
const loadList = (
  given: ReadonlyArray<GivenStep>,
  place: string,
  lists: ReadonlyArray<string>,
): Effect.Effect<Step[], RunError> =>
  Effect.forEach(given, (step, at) => {
    const folder = dirname(lists.at(-1) ?? ".")
    if (typeof step === "function") {
      return Effect.succeed([{ kind: FUNCTION, version: 1, label: step.name || FUNCTION, settings: null, code: step }])
    }
    if (typeof step === "string" && /\.(ya?ml|json)$/i.test(step)) return loadFile(resolve(folder, step), lists)
    return Effect.map(
      loadEntry(typeof step === "string" ? { script: step } : step, folder, `${place}[${at}]`),
      (one) => [one],
    )
  }).pipe(Effect.map((steps): Step[] => steps.flat()))

const loadFile = (file: string, lists: ReadonlyArray<string>) =>
  Effect.gen(function* () {
    if (lists.includes(file)) return yield* usageError(`${file}: lists itself among its steps.`)
    const text = yield* attempt(() => readText(file))
    const value = yield* Effect.mapError(
      attempt(() => parseYaml(text)),
      ({ message }) => usageError(`${file}: ${message}`),
    )
    const given = yield* decodeOptions(GivenSteps, value ?? [], (path) =>
      [file, ...path.map((at) => `[${String(at)}]`)].join(""),
    )
    if (given.length === 0) return yield* usageError(`${file}: lists no steps.`)
    return yield* loadList(given, file, [...lists, file])
  })

/** Reads and checks all that the steps need, and runs none of them. */
export const loadSteps = (given: ReadonlyArray<GivenStep> = []) => loadList(given, "transform", [])

export async function openStep({ kind, settings, code }: Step): Promise<Host> {
  if (kind === FUNCTION) return hostOf(code as StepFunction)
  return (STEP_KINDS.find(({ name }) => name === kind) as StepKind).open(settings, code)
}
