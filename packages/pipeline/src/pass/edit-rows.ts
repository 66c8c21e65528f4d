import { labelOf } from "@trajmill/dialects/conversation/labels"
import { EditedRow } from "@trajmill/dialects/plain/editing"
import { frozen } from "@trajmill/dialects/plain/objects"
import { joinPlainPair, splitPlainPair } from "@trajmill/dialects/plain/sides"
import { problemOf } from "@trajmill/dialects/problems"
import { getOrAdd } from "@trajmill/engine/collections"
import { UsageError } from "@trajmill/engine/errors"
import { remembering } from "@trajmill/io/remembering"
import type { Problem } from "@trajmill/model/finding"
import type { PlainFileInput, PlainImage, PlainRow, PlainTool } from "@trajmill/model/plain"
import type { StepWarning } from "@trajmill/model/step-warnings"
import { isForScript } from "@trajmill/scripts/common/media"
import type { OriginalRow } from "../geometry/original.ts"
import type { Edited, Editor, StepContext } from "../steps/step.ts"
import { mapWithinPatternTime } from "../values/patterns.ts"
import type { PassingRow } from "./passing-row.ts"
import {
  addNote,
  adopt,
  checkRevision,
  isMeantFor,
  leaveOut,
  type NumberedStep,
  readMediaPart,
  reject,
} from "./verdicts.ts"

// Runs our own steps on rows in memory. A row is converted and validated once, however many of them change it. If that
// finds a fault, the row goes through them again with a check after each, which shows the step that is to blame.

export interface EditingStep extends NumberedStep {
  readonly runner: Editor
  /** What `mapTools` has made of each schema. */
  readonly changedTools: Map<PlainTool, PlainTool>
}

/** Equal schemas are one object in all units of a thread, since work on a list of them is remembered by its objects. */
const sharedTool = remembering((json): PlainTool => frozen(JSON.parse(json)))

/** A step that runs a pattern must not wait, so this waits only if the step does. */
function editSides(pair: PlainRow, edit: (side: PlainRow) => Edited | Promise<Edited>): Edited | Promise<Edited> {
  const join = ([chosen, rejected]: ReadonlyArray<Edited>): Edited => {
    if (typeof chosen === "string") return chosen
    return typeof rejected === "string" ? rejected : joinPlainPair(pair, chosen as PlainRow, rejected as PlainRow)
  }
  const sides = splitPlainPair(pair).map(edit)
  return sides.some((side) => side instanceof Promise) ? Promise.all(sides).then(join) : join(sides as Edited[])
}

/** One row's way through the steps. */
class Editing {
  /** Its changes could not be laid to one step. */
  needsRetracing = false
  private readonly start: Pick<PassingRow, "draft" | "media" | "verdict">
  private edited: EditedRow | undefined
  /** The steps whose changes are in `edited`, and not yet in the row. */
  private pending: NumberedStep[] = []

  constructor(
    readonly row: PassingRow,
    private readonly checksEachStep: boolean,
  ) {
    this.start = { draft: row.draft, media: row.media, verdict: row.verdict }
  }

  get isOver(): boolean {
    return this.needsRetracing || this.row.verdict.stop !== undefined
  }

  restarted(): Editing {
    return new Editing(Object.assign(this.row, this.start), true)
  }

  /** Brings the row up to date with the steps so far. */
  settle(): void {
    const { edited, pending } = this
    if (!edited || pending.length === 0) return
    const checked = checkRevision(() => edited.finish())
    this.edited = undefined
    this.pending = []
    if (checked.isClean || this.checksEachStep) adopt(this.row, pending, checked)
    else this.needsRetracing = true
  }

  isMeantFor(step: NumberedStep): boolean {
    if (step.where) this.settle()
    return !this.isOver && isMeantFor(this.row, step)
  }

  edit(step: EditingStep, context: Context): Edited | Promise<Edited> {
    this.edited ??= new EditedRow(this.row.draft)
    const row = this.edited.copy()
    return row.kind === "pair"
      ? editSides(row, (side) => step.runner.edit(side, context))
      : step.runner.edit(row, context)
  }

  take(step: NumberedStep, result: Edited): void {
    if (typeof result === "string") {
      this.settle()
      if (!this.isOver) leaveOut(this.row, step, result)
      return
    }
    const edited = this.edited as EditedRow
    try {
      if (!edited.accept(result)) return
    } catch (cause) {
      const problem = problemOf(cause)
      this.fail(step, { ...problem, message: `After ${step.label}: ${problem.message}` })
      return
    }
    this.pending.push(step)
    if (this.checksEachStep || !edited.isTidy) this.settle()
  }

  /** An earlier step may have left the row in no state for this one. */
  fail(step: NumberedStep, problem: Problem): void {
    if (this.pending.length > 0) this.needsRetracing = true
    else reject(this.row, step, [problem])
  }
}

/** What one step gets beside one row. Its members are made when they are asked for, since most steps need none. */
class Context implements StepContext {
  /** Reading media has failed, which is no fault of the row. */
  readFault: { readonly cause: unknown } | undefined

  constructor(
    private readonly row: PassingRow,
    private readonly step: EditingStep,
  ) {}

  get original(): OriginalRow {
    return this.row.original
  }

  get isUnwanted(): boolean {
    return labelOf(this.row.draft) === "unwanted"
  }

  get factsOf(): StepContext["factsOf"] {
    return ({ ref = -1 }: PlainImage) => this.row.media.factsOf(ref)
  }

  get note(): StepContext["note"] {
    return (code: StepWarning, remark: string) => addNote(this.row, this.step, code, remark)
  }

  get read(): StepContext["read"] {
    return (part: PlainFileInput) =>
      readMediaPart(this.row, part).catch((cause) => {
        if (!isForScript(cause)) this.readFault = { cause }
        throw cause
      })
  }

  get mapTools(): StepContext["mapTools"] {
    return (tools, change) =>
      tools.map((tool) => getOrAdd(this.step.changedTools, tool, () => sharedTool(JSON.stringify(change(tool)))))
  }
}

/** A step's result, or what it threw. */
type Attempt = Edited | Promise<Edited> | Error

function attemptEdit(editing: Editing, step: EditingStep, context: Context): Attempt {
  try {
    return editing.edit(step, context)
  } catch (cause) {
    return asError(cause)
  }
}

const asError = (cause: unknown): Error => (cause instanceof Error ? cause : new Error(String(cause)))

async function applyStep(step: EditingStep, all: ReadonlyArray<Editing>): Promise<void> {
  const due = all.filter((editing) => !editing.isOver && editing.isMeantFor(step))
  const { pattern } = step.runner
  const matched =
    pattern === undefined
      ? undefined
      : mapWithinPatternTime(pattern, due, (editing) => attemptEdit(editing, step, new Context(editing.row, step)))
  for (const [at, editing] of due.entries()) {
    const context = new Context(editing.row, step)
    const attempt = matched?.[at] ?? attemptEdit(editing, step, context)
    const result = attempt instanceof Promise ? await attempt.catch(asError) : attempt
    if (context.readFault) throw context.readFault.cause
    if (result instanceof UsageError) throw result
    if (result instanceof Error) {
      const published = `${step.label}: ${result.name}`
      editing.fail(step, { code: "step-failed", message: `${step.label}: ${result}`, published })
    } else editing.take(step, result)
  }
}

async function applyAll(steps: ReadonlyArray<EditingStep>, all: ReadonlyArray<Editing>): Promise<void> {
  for (const step of steps) await applyStep(step, all)
  for (const editing of all) if (!editing.isOver) editing.settle()
}

export async function editRows(rows: ReadonlyArray<PassingRow>, steps: ReadonlyArray<EditingStep>): Promise<void> {
  const all = rows.map((row) => new Editing(row, steps.length === 1))
  await applyAll(steps, all)
  const retraced = all.filter(({ needsRetracing }) => needsRetracing).map((editing) => editing.restarted())
  if (retraced.length > 0) await applyAll(steps, retraced)
}
