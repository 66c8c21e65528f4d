import { dirname, resolve } from "node:path"
import { attempt, type RunError, usageError } from "@trajmill/engine/errors"
import { oneAtATime } from "@trajmill/engine/one-at-a-time"
import { quote } from "@trajmill/model/finding"
import type { VisionRules } from "@trajmill/model/vision"
import { DEFAULT_VISION } from "@trajmill/model/vision"
import { callFunction } from "@trajmill/scripts/answer"
import * as Effect from "effect/Effect"
import { compile, type Expression, namesAny } from "../expressions/expression.ts"
import { CHANCE, TOKEN_VARIABLES } from "../expressions/variables.ts"
import { decodeOptions } from "../values/decode.ts"
import { parseYaml, readText } from "../values/text-files.ts"
import { didYouMean } from "../values/values.ts"
import { type GivenStep, GivenSteps, type StepFunction } from "./given.ts"
import type { GivenExpressions, RowSection, Runner, ScriptHost, Step, StepExpression, StepKind } from "./step.ts"
import { STEP_KINDS } from "./steps.ts"
import type { StoredAnswers } from "./stored-answer.ts"

const FUNCTION = "function"

export const isFunctionStep = ({ kind }: Step): boolean => kind === FUNCTION

const kindOf = ({ kind }: Pick<Step, "kind">) => STEP_KINDS.find(({ name }) => name === kind)

export const needsProofs = (step: Pick<Step, "kind">): boolean => kindOf(step)?.needsProofs ?? false

export const changesMedia = (step: Step): boolean => isFunctionStep(step) || (kindOf(step)?.changesMedia ?? false)

export const makesRows = (step: Step): boolean => isFunctionStep(step) || (kindOf(step)?.makesRows ?? false)

export const mergesRows = (step: Step): boolean => isFunctionStep(step) || (kindOf(step)?.mergesRows ?? false)

export const explainReason = (step: Step, reason: string): string | undefined =>
  kindOf(step)?.explain?.(reason, step.settings)

/** What a step takes from its export. `tables` are the names of `--join`. */
interface LoadContext {
  readonly vision: VisionRules
  readonly tables: ReadonlyArray<string>
  readonly seed: number
}

export async function loadExpression(
  { text, kind }: GivenExpressions[string],
  place: string,
  context: LoadContext,
): Promise<StepExpression> {
  const compiled = [await compile(text, place, context, kind)]
  const tables = context.tables.filter((name) => namesAny(compiled, name))
  return {
    expression: text,
    kind,
    vision: context.vision,
    countsTokens: namesAny(compiled, ...TOKEN_VARIABLES) || undefined,
    tables: tables.length > 0 ? tables : undefined,
    seed: namesAny(compiled, CHANCE) ? context.seed : undefined,
  }
}

async function loadExpressions(
  given: GivenExpressions,
  place: string,
  context: LoadContext,
): Promise<Pick<Step, "where" | "group" | "expressions">> {
  const loaded: Record<string, StepExpression> = {}
  for (const [name, one] of Object.entries(given)) loaded[name] = await loadExpression(one, `${place}.${name}`, context)
  const { where, group, ...others } = loaded
  return { where, group, expressions: Object.keys(others).length > 0 ? others : undefined }
}

/** A step whose options have been checked. Its settings can depend on the steps after it. */
interface Listed {
  readonly replaces?: RowSection
  load(replacedLater: ReadonlyArray<RowSection>): Promise<Step>
}

const listEntry = (
  entry: Readonly<Record<string, unknown>>,
  folder: string,
  place: string,
  context: LoadContext,
): Effect.Effect<Listed, RunError> =>
  Effect.gen(function* () {
    const names = STEP_KINDS.map(({ name }) => name)
    const [kind, second] = STEP_KINDS.filter(({ name }) => Object.hasOwn(entry, name))
    if (second)
      return yield* usageError(`${place} has both ${kind?.name} and ${second.name}. Start each step with "- ".`)
    if (!kind) {
      const [typed = "where"] = Object.keys(entry).filter((key) => key !== "where")
      return yield* usageError(
        `${place}: ${quote(typed)} is not a step. The steps are ${names.join(", ")}.${didYouMean(typed, names)}`,
      )
    }
    const valid = yield* decodeOptions(kind.entry, entry, (path) => [place, ...path.map(String)].join("."))
    const { where: text } = valid as { where?: string }
    const { vision } = context
    const given: GivenExpressions = {
      ...kind.expressions?.(valid),
      ...(text !== undefined && { where: { text, kind: "condition" } }),
    }
    const expressions = yield* attempt(() => loadExpressions(given, place, context))
    return {
      replaces: expressions.where ? undefined : kind.replaces?.(valid),
      async load(replacedLater) {
        const { expressions: inFiles, ...loaded } = await kind.load(valid, { folder, vision, replacedLater })
        const all = inFiles ? await loadExpressions({ ...given, ...inFiles }, place, context) : expressions
        return { kind: kind.name, version: kind.version, ...all, ...loaded }
      },
    }
  })

/** `lists` are the YAML files that led here. */
const listSteps = (
  given: ReadonlyArray<GivenStep>,
  place: string,
  lists: ReadonlyArray<string>,
  context: LoadContext,
): Effect.Effect<Listed[], RunError> =>
  Effect.forEach(given, (step, at) => {
    const folder = dirname(lists.at(-1) ?? ".")
    if (typeof step === "function") {
      const loaded: Step = { kind: FUNCTION, version: 1, label: step.name || FUNCTION, settings: null, code: step }
      return Effect.succeed<Listed[]>([{ load: async () => loaded }])
    }
    if (typeof step === "string" && /\.(ya?ml|json)$/i.test(step))
      return listFile(resolve(folder, step), lists, context)
    return Effect.map(
      listEntry(typeof step === "string" ? { script: step } : step, folder, `${place}[${at}]`, context),
      (one) => [one],
    )
  }).pipe(Effect.map((steps): Listed[] => steps.flat()))

const listFile = (file: string, lists: ReadonlyArray<string>, context: LoadContext) =>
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
    return yield* listSteps(given, file, [...lists, file], context)
  })

/** Reads and checks all that the steps need, and runs none of them. */
export const loadSteps = (
  given: ReadonlyArray<GivenStep> = [],
  context: LoadContext = { vision: DEFAULT_VISION, tables: [], seed: 0 },
): Effect.Effect<Step[], RunError> =>
  Effect.flatMap(listSteps(given, "transform", [], context), (listed) =>
    Effect.forEach(listed, ({ load }, at) => {
      const replacedLater = new Set(listed.slice(at + 1).flatMap(({ replaces }) => replaces ?? []))
      return attempt(() => load([...replacedLater].sort()))
    }),
  )

export interface OpenExpression extends StepExpression {
  readonly compiled: Expression
}

export interface OpenStep {
  readonly label: string
  readonly runner: Runner
  readonly takesGroups: boolean
  readonly where?: OpenExpression
  readonly expressions: ReadonlyMap<string, OpenExpression>
}

/** Calls a function on this thread, as a script would be called. */
function hostOf(transform: StepFunction): ScriptHost {
  const inTurn = oneAtATime()
  return { numbers: "doubles", call: (json, _, readMedia) => inTurn(() => callFunction(transform, json, readMedia)) }
}

/** A script is started anew, unless `host` has it running or `answers` has all that it says. */
export async function openStep(
  step: Step,
  { host, answers }: { readonly host?: ScriptHost; readonly answers?: StoredAnswers } = {},
): Promise<OpenStep> {
  const { label, settings, code, where, group } = step
  const open = async (one: StepExpression): Promise<OpenExpression> => ({
    ...one,
    compiled: await compile(one.expression, label, one, one.kind),
  })
  const expressions = new Map<string, OpenExpression>()
  for (const [name, one] of Object.entries(step.expressions ?? {})) expressions.set(name, await open(one))
  return {
    label,
    runner: isFunctionStep(step)
      ? hostOf(code as StepFunction)
      : (host ?? (await (kindOf(step) as StepKind).open(settings, code, answers))),
    takesGroups: group !== undefined,
    where: where && (await open(where)),
    expressions,
  }
}
