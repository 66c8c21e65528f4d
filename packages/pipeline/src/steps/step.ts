import { resolve } from "node:path"
import type { PlainImage, PlainRow, PlainTool } from "@trajmill/model/plain"
import type { StepWarning } from "@trajmill/model/step-warnings"
import type { VisionRules } from "@trajmill/model/vision"
import type { Host } from "@trajmill/scripts/host"
import * as Schema from "effect/Schema"
import type { Expression } from "../expressions/expression.ts"
import type { OriginalRow } from "../geometry/original.ts"
import { readText } from "../values/text-files.ts"
import { parseCount, written } from "../values/values.ts"
import type { StepMedia } from "./given.ts"
import type { Reshaper } from "./reshaping.ts"
import type { StoredAnswers } from "./stored-answer.ts"

/** What a built-in step knows beside its row. */
export interface StepContext extends StepMedia {
  readonly original: OriginalRow
  /** Its source marks its answer as one not to learn, as KTO's `label: false` does. */
  readonly isUnwanted: boolean
  /** Undefined outside a run, where no media has been read. */
  factsOf(image: PlainImage): { readonly sha256: string; readonly isRotated: boolean } | undefined
  /** Gives the row a warning, and counts it in the summary under this remark. So a remark quotes no row's own text. */
  note(code: StepWarning, remark: string): void
  /** Changes each schema once, however many rows have it. So `change` must give the same for every row. */
  mapTools(tools: ReadonlyArray<PlainTool>, change: (tool: PlainTool) => PlainTool): PlainTool[]
}

/** Gives the reason for leaving a row out, and tells the user more about it. */
export function leaveOut({ note }: StepContext, reason: string, cause: string): string {
  note("step-left-out", `left out, since ${cause}`)
  return reason
}

/** The row as it should be, or the reason for leaving it out. */
export type Edited = PlainRow | string

/** The user's code, which takes and gives a row as JSON. */
export interface ScriptHost extends Pick<Host, "numbers" | "call"> {
  close?(): Promise<void>
}

/** One of our own steps, with its settings. */
export interface Editor {
  edit(row: PlainRow, context: StepContext): Edited | Promise<Edited>
  /** The user's regular expression, if `edit` runs one. */
  readonly pattern?: string
}

export const WHERE_FIELD = {
  where: Schema.optional(
    Schema.String.annotations({ message: () => 'must be an expression, such as domain == "Chart".' }),
  ).annotations({
    description: "a CEL expression: the step changes only the rows for which it is true",
  }),
}

/** Each row in flight holds a connection and its images, and in Python a thread. */
const MOST_IN_FLIGHT = 1024

export const Concurrency = written(`a whole number from 1 to ${MOST_IN_FLIGHT}`, (text) => {
  const rows = parseCount(text)
  return rows && rows <= MOST_IN_FLIGHT ? rows : undefined
}).annotations({ description: "how many rows are in flight at once, in the whole run" })

/** How a step that waits gets its answers. None of it changes them, so no key and no dataset holds it. */
const Waiting = Schema.Struct({
  concurrency: Schema.Number,
  timeoutSeconds: Schema.Number,
  endpoint: Schema.optional(Schema.String),
})
export type Waiting = typeof Waiting.Type

/** What a step can replace as a whole: the system prompt, or the tools' schemas. */
export type RowSection = "system" | "tools"

/** What a step knows of its run when it is loaded. */
export interface LoadingRun {
  readonly vision: VisionRules
  /** What a later step replaces in every row. A row is not wrong for what those sections say now. */
  readonly replacedLater: ReadonlyArray<RowSection>
}

/** By name, the expressions that a step evaluates for each row. The rows with one value of `group` reach it together. */
export type GivenExpressions = Readonly<Record<string, Pick<Expression, "text" | "kind">>>

/** One kind of step, as a recipe names it. */
export interface StepKind<Entry = unknown, Settings = unknown, Code = unknown> {
  readonly name: string
  /** Raise it when the same row and settings would give another result, so that cached rows are changed again. */
  readonly version: number
  /** An item of a recipe's `transform`, which has `name` as a key. */
  // biome-ignore lint/suspicious/noExplicitAny: each kind has its own spelling.
  readonly entry: Schema.Schema<Entry, any>
  /** It asks the original row for conventions, which are then proved before it runs. */
  readonly needsProofs?: true
  /** It may give a row other images. A holdout must then check those too, and its results are cached on their own. */
  readonly changesMedia?: true
  /** It may make several rows of one. */
  readonly makesRows?: true
  /** Given a group, it may put what one row says into another. */
  readonly mergesRows?: true
  expressions?(entry: Entry): GivenExpressions
  /** What it replaces as a whole, in each row that it gets. */
  replaces?(entry: Entry): RowSection | undefined
  /** The condition or the limit behind one of its reasons, for a row on which it has made no remark. */
  explain?(reason: string, settings: Settings): string | undefined
  /** Reads the files that an entry names, once for a run. Their paths start from `folder`. */
  load(entry: Entry, run: LoadingRun & { readonly folder: string }): Promise<LoadedStep<Settings, Code>>
  /** Called on the thread that changes the rows. A step that waits gets its `answers`, and no code. */
  open(settings: Settings, code: Code, answers?: StoredAnswers): Promise<Runner>
}

interface LoadedStep<Settings, Code> {
  readonly label: string
  readonly settings: Settings
  readonly code?: Code
  readonly waiting?: Waiting
  /** Those that stand in its files. */
  readonly expressions?: GivenExpressions
}

export type Runner = ScriptHost | Editor | Reshaper

/** An expression, with all that its value depends on beside the row. */
const StepExpression = Schema.Struct({
  expression: Schema.String,
  kind: Schema.optional(Schema.Literal("condition", "score")),
  vision: Schema.Any as Schema.Schema<VisionRules>,
  countsTokens: Schema.optional(Schema.Boolean),
  tables: Schema.optional(Schema.Array(Schema.String)),
  seed: Schema.optional(Schema.Number),
})
export type StepExpression = typeof StepExpression.Type

/** A step that is ready to run. */
export const Step = Schema.Struct({
  kind: Schema.String,
  version: Schema.Number,
  /** What messages call it. */
  label: Schema.String,
  /** All that decides what it does. Rows are cached by this, and the manifest records it. */
  settings: Schema.Unknown,
  /** The rows that it is for. */
  where: Schema.optional(StepExpression),
  /** The rows for which this has one value reach it together. */
  group: Schema.optional(StepExpression),
  /** Its others, by name. */
  expressions: Schema.optional(Schema.Record({ key: Schema.String, value: StepExpression })),
  /** What it runs from, if the user wrote it. */
  code: Schema.optional(Schema.Unknown),
  /** Set if its answers are dear. The main thread then gets and stores them, before the step's pass. */
  waiting: Schema.optional(Waiting),
})
export type Step = typeof Step.Type

/** Those that are evaluated where the step runs. */
export const ownExpressionsOf = ({ where, expressions = {} }: Step): StepExpression[] => [
  ...(where ? [where] : []),
  ...Object.values(expressions),
]

export const allExpressionsOf = (step: Step): StepExpression[] => [
  ...ownExpressionsOf(step),
  ...(step.group ? [step.group] : []),
]

export const isUsersCode = ({ code }: Step): boolean => code !== undefined

interface BuiltIn<Options, Settings> extends Pick<StepKind<unknown, Settings>, "explain"> {
  readonly name: string
  readonly version: number
  /** One line, for editors that show the recipe's schema. */
  readonly help: string
  /** What a recipe gives after the name. */
  // biome-ignore lint/suspicious/noExplicitAny: each step has its own spelling.
  readonly options: Schema.Schema<Options, any>
  /** Replaces the names of files with their text. The result must be JSON. Without it, the options are the settings. */
  load?(options: Options, run: LoadingRun & { readText(path: string): Promise<string> }): Promise<Settings>
  readonly needsProofs?: true
  readonly changesMedia?: true
  replaces?(options: Options): RowSection | undefined
  /** The user's regular expression, if the step runs one. It is stopped if it takes too long, so the step must not wait. */
  patternOf?(settings: Settings): string | undefined
  /**
   * It may write to the row, its messages and their parts. Any other object, such as a call's arguments or a tool's
   * schema, is frozen, and is changed by replacing it. An exception costs the row, and a `UsageError` stops the run.
   */
  transform(row: PlainRow, settings: Settings, context: StepContext): Edited | Promise<Edited>
}

/** How a recipe spells a built-in step: its options under its name, beside a `where`. */
export const entryOf = <Options>(
  step: Pick<BuiltIn<Options, unknown>, "name" | "help" | "options">,
): Schema.Schema<Readonly<Record<string, Options>>> =>
  Schema.Struct({ [step.name]: step.options, ...WHERE_FIELD }).annotations({
    description: step.help,
  }) as Schema.Schema.Any as Schema.Schema<Readonly<Record<string, Options>>>

/** A step that comes with trajmill. It takes and gives a plain row, as a script does, but in memory. */
export const defineStep = <Options, Settings = Options>(
  step: BuiltIn<Options, Settings>,
): StepKind<Readonly<Record<string, Options>>, Settings> => ({
  name: step.name,
  version: step.version,
  needsProofs: step.needsProofs,
  changesMedia: step.changesMedia,
  entry: entryOf(step),
  explain: step.explain,
  replaces: (entry) => step.replaces?.(entry[step.name] as Options),
  async load(entry, { folder, ...run }) {
    const options = entry[step.name] as Options
    const settings = step.load
      ? await step.load(options, { ...run, readText: (path) => readText(resolve(folder, path)) })
      : options
    return { label: step.name, settings: settings as Settings }
  },
  open: async (settings) => ({
    edit: (row, context) => step.transform(row, settings, context),
    pattern: step.patternOf?.(settings),
  }),
})
