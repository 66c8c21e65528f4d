import { waitForAnswers } from "../asking/wait.ts"
import { warnOfAbsolutePaths } from "../choose/absolute-paths.ts"
import { bestOfEachGroup } from "../choose/best-of.ts"
import { typeAddedColumns } from "../choose/columns.ts"
import { decontaminate } from "../choose/contamination.ts"
import { checkCrops } from "../choose/crops.ts"
import { withoutDuplicates } from "../choose/duplicates.ts"
import { checkOneDataset, usableRows } from "../choose/exporter-fit.ts"
import { checkExtraKeys } from "../choose/extra-keys.ts"
import { warnOfLostFamilies } from "../choose/families.ts"
import { byCount, byLabel } from "../choose/filters.ts"
import { chooseFrames } from "../choose/frames.ts"
import { drawGroups } from "../choose/group-draws.ts"
import { holdOut, warnOfSplits } from "../choose/holdout.ts"
import { byIds, reviewTables } from "../choose/ids.ts"
import { followOtherHeldOutRows, withoutLeaks, withoutLeaksBetweenBatches } from "../choose/leaks.ts"
import { withinLength } from "../choose/length.ts"
import { commercialOnly, declareLicences } from "../choose/licences.ts"
import { mix, nameInMix } from "../choose/mix.ts"
import { warnOfConventions } from "../choose/model-fit.ts"
import { lookAtQueries } from "../choose/near-duplicates.ts"
import { shuffle } from "../choose/shuffle.ts"
import { gatherGroups } from "../choose/step-groups.ts"
import { checkStepUse } from "../choose/step-use.ts"
import { withValues } from "../choose/values.ts"
import { byPredicate, whereItHolds } from "../choose/where.ts"
import { Prover, proveConventions } from "../conventions/prover.ts"
import { type Expression, namesAny } from "../expressions/expression.ts"
import { measureConversation } from "../measures/conversation.ts"
import { replayCrops } from "../measures/crops.ts"
import { drawByIds, drawByText } from "../measures/draws.ts"
import {
  ADDED,
  addedValues,
  CONDITION,
  condition,
  countsTokens,
  type ExpressionContext,
  evaluate,
  GROUP_KEY,
  groupKey,
  STANDING,
  standing,
} from "../measures/expressions.ts"
import { countText, measureLength } from "../measures/length.ts"
import { measureMarks } from "../measures/marks.ts"
import { measureQuestion } from "../measures/question.ts"
import { deduplicateMedia } from "../media/deduplicate.ts"
import { mendImages } from "../mending/mend.ts"
import { withoutSidewaysCrops } from "../mending/sideways-crops.ts"
import type { TableOperation } from "../operations/operation.ts"
import { stepping } from "../pass/row-operation.ts"
import type { ExportRun } from "../prepare/export-run.ts"
import { ask } from "../steps/ask.ts"
import { changesMedia, makesRows, mergesRows, needsProofs } from "../steps/load.ts"
import { allExpressionsOf, isUsersCode, type Step } from "../steps/step.ts"
import { tryRendering } from "../write/render.ts"
import { END_OF_PASS, fuse, type Listed } from "./fuse.ts"

// The only place that knows the order of an export's work. A row that several operations would leave out is counted
// under the first.

export interface Plan {
  /** On all rows, before any media is read, so that none is read for a row that these leave out. */
  readonly admit: ReadonlyArray<TableOperation>
  /** On each batch of the rest. There is one, unless `--limit` or `--sample` draws rows until enough have passed. */
  readonly eachBatch: ReadonlyArray<TableOperation>
  /** On all that have passed. */
  readonly together: ReadonlyArray<TableOperation>
}

export const expressionContext = ({ plan, files }: Pick<ExportRun, "plan" | "files">): ExpressionContext => ({
  tables: [...files.tables.keys()],
  vision: plan.profile.vision,
  mediaPrefix: plan.settings.mediaPrefix,
  seed: plan.selection.seed,
})

const withTokenizer = ({ files, plan }: ExportRun): Listed =>
  files.tokenizer && countText(files.tokenizer, plan.profile.vision)

const framesChosen = ({ plan: { settings } }: ExportRun): Listed =>
  settings.frames !== "all" && chooseFrames(settings.frames)

const mending = (run: ExportRun): Listed => run.plan.exporter.trainer && [mendImages(run), withoutSidewaysCrops(run)]

/** A step's groups lie within the sides of the holdout, so those are drawn first. */
function groupsFor(run: ExportRun, { label }: Step, group: Expression): Listed {
  const { sides } = run.plan.selection
  return [
    evaluate(groupKey, GROUP_KEY, [group], expressionContext(run)),
    sides.length > 0 && drawGroups(run),
    gatherGroups(label, group.text, sides),
  ]
}

/** Before rows are merged, so that one which may not be used does not cost the others their place. */
const byLicence = (run: ExportRun): Listed => [
  run.plan.selection.licence && declareLicences(run.files.licences),
  byLabel(run, ["licence"], "early"),
  run.plan.selection.commercial && commercialOnly,
]

/** The first `shared` of them are also other exports' first, and end a pass so that all find it in the cache. */
const stepsOf = (run: ExportRun, shared: number): Listed =>
  run.steps.map((step, number): Listed => {
    const expressions = allExpressionsOf(step)
    const group = run.files.groups[number]
    return [
      expressions.some(({ countsTokens }) => countsTokens) && withTokenizer(run),
      // The key of such a table is found for the rows as they enter a pass.
      expressions.some(({ tables }) => tables?.some((name) => run.joinKeys.has(name))) && END_OF_PASS,
      group && mergesRows(step) && byLicence(run),
      group && groupsFor(run, step, group),
      step.waiting && waitForAnswers(run, stepping(step, number)),
      stepping(step, number),
      // A row that the next step leaves out then still shows its answer.
      step.waiting && END_OF_PASS,
      number + 1 === shared && END_OF_PASS,
    ]
  })

/** Filters by what a step may change. They come before the media is read, or else after the steps. */
function byLabels(run: ExportRun, where: Expression | undefined): Listed {
  const { selection } = run.plan
  return [
    selection.licence && declareLicences(run.files.licences),
    usableRows(run.plan),
    byLabel(run, ["domain", "modality", "kind", "tool", "finding", "licence", "split"], "early"),
    selection.calls && byCount("calls", selection.calls),
    selection.turns && byCount("turns", selection.turns),
    selection.images && byCount("images", selection.images),
    selection.commercial && commercialOnly,
    where && [
      evaluate(condition, CONDITION, [where], expressionContext(run)),
      withValues(CONDITION, [where]),
      whereItHolds(where.text),
    ],
    selection.mix && nameInMix(selection.mix, selection.sides.length > 0),
  ]
}

/** Filters by length, and the expressions that may need it. */
function byLength(run: ExportRun, where: Expression | undefined): Listed {
  const { plan, files } = run
  const { vision, minTokens, maxTokens } = plan.selection
  const { columns } = files.expressions
  return [
    withTokenizer(run),
    where && evaluate(condition, CONDITION, [where], expressionContext(run)),
    vision && measureLength(plan.profile.vision, plan.settings.perStep),
    columns && evaluate(addedValues, ADDED, columns.expressions, expressionContext(run)),
    where && [withValues(CONDITION, [where]), whereItHolds(where.text)],
    vision && withinLength({ vision, minTokens, maxTokens, tokenizerSha256: files.tokenizer?.sha256 }),
    columns && [withValues(ADDED, columns.expressions), typeAddedColumns(columns)],
  ]
}

/**
 * The steps up to the last that gives a row other images. No model is asked for their sake, unless a script may choose
 * images by its answer. So the conditions after `ask` cannot be tested, and every row is taken to meet them.
 */
function mediaStepsOf({ steps, files }: ExportRun): Pick<ExportRun, "steps" | "files"> {
  const lastScript = steps.findLastIndex(isUsersCode)
  const firstAsk = steps.findIndex(({ kind }, number) => kind === ask.name && number > lastScript)
  const meant = [...steps.slice(0, steps.findLastIndex(changesMedia) + 1).entries()].flatMap(([number, step]) => {
    if (firstAsk === -1 || number < firstAsk) return [{ number, step }]
    return changesMedia(step) ? [{ number, step: { ...step, where: undefined } }] : []
  })
  return {
    steps: meant.map(({ step }) => step),
    files: { ...files, groups: meant.map(({ number }) => files.groups[number]) },
  }
}

/** What gives other images to a held-out row that this export does not take. */
function followingOthers(run: ExportRun, prover: Prover): Listed {
  const { steps, files } = mediaStepsOf(run)
  return followOtherHeldOutRows(run, steps.length > 0, (aside) =>
    fuse(aside, [
      framesChosen(aside),
      deduplicateMedia(aside),
      steps.some(needsProofs) && proveConventions(prover),
      stepsOf({ ...aside, steps, files }, 0),
      mending(aside),
    ]),
  )
}

export function planOperations(run: ExportRun, sharedSteps: number): Plan {
  const { catalog, plan, steps, files, reading } = run
  const { selection, exporter, profile } = plan
  const { sides, seed, mixBy, mixTotal, mixRepeat } = selection
  const { where, bestOf, all: expressions } = files.expressions
  const prover = new Prover(run)
  const hasSteps = steps.length > 0
  const hasHoldout = sides.length > 0
  const hasGroups = steps.some(({ group }) => group)
  const isDrawnByBatch = (selection.limit !== undefined || selection.sample !== undefined) && !hasGroups
  const isModelNamed = selection.visionModel !== undefined
  const mindsConventions = isModelNamed || exporter.trainer?.name !== undefined
  const whereCounts = where !== undefined && countsTokens([where])
  const labelFilters = byLabels(run, whereCounts ? undefined : where)
  const extraKeys = namesAny(expressions, "extra") && checkExtraKeys(run)
  const waits = steps.some(({ waiting }) => waiting)
  const mayAddKeys = hasGroups || waits || steps.some(isUsersCode)
  const onlyIds = selection.onlyIds && byIds(run, "onlyIds", "only-ids")
  const excludeIds = selection.excludeIds && byIds(run, "excludeIds", "exclude-ids")

  const admit: Listed = [
    files.tables.size > 0 && reviewTables(run),
    !mayAddKeys && extraKeys,
    onlyIds?.ofRead,
    excludeIds?.ofRead,
    byLabel(run, ["source"], "early"),
    !hasSteps && labelFilters,
    // Only a script can change a row's domain, and a group may need the rows of others.
    waits && !hasGroups && !steps.some(isUsersCode) && byLabel(run, ["domain"], "early"),
    framesChosen(run),
    exporter.layout && checkOneDataset(run),
    selection.sample && drawByIds("sample", seed),
  ]

  const eachBatch: Listed = [
    deduplicateMedia(run),
    steps.some(needsProofs) && proveConventions(prover),
    // These measures run in one pass with the steps: the first on rows as they were read, the others on the results.
    hasHoldout && drawByText(selection.holdoutSeed ?? 0),
    stepsOf(run, sharedSteps),
    selection.dedupRows && measureConversation,
    selection.decontaminate && measureQuestion,
    mindsConventions && measureMarks(isModelNamed ? "all" : "recording"),
    selection.mix && drawByIds("mix", seed),
    selection.shuffle && drawByIds("shuffle", seed),
    steps.some(makesRows) && [onlyIds?.ofMade, excludeIds?.ofMade],
    mending(run),
    // After the export's own rows, so that a function which remembers rows has not seen the others.
    hasHoldout && !isDrawnByBatch && followingOthers(run, prover),
    mayAddKeys && extraKeys,
    hasSteps && labelFilters,
    typeof selection.where === "function" &&
      byPredicate(selection.where, { media: catalog.media, withLocations: reading.isReferenced }),
    byLength(run, whereCounts ? where : undefined),
    selection.nearDuplicates && lookAtQueries(run),
    selection.decontaminate && decontaminate(run),
    hasHoldout && [drawGroups(run), holdOut(sides)],
    selection.checkCrops && [proveConventions(prover), replayCrops(profile.vision), checkCrops],
    byLabel(run, ["finding", "split"], "late"),
    hasHoldout && withoutLeaks(run),
    selection.dedupRows && withoutDuplicates((mediaId) => catalog.media.contentOf(mediaId)),
    isDrawnByBatch && tryRendering(run),
  ]

  const together: Listed = [
    hasSteps && checkStepUse(steps),
    hasHoldout && isDrawnByBatch && withoutLeaksBetweenBatches(run),
    bestOf &&
      selection.bestOf && [
        evaluate(standing, STANDING, bestOf, expressionContext(run)),
        withValues(STANDING, bestOf),
        bestOfEachGroup(selection.bestOf.keep ?? 1),
      ],
    warnOfSplits(catalog.rows, hasHoldout),
    hasHoldout && catalog.plans.some(({ withMadeRows }) => withMadeRows) && warnOfLostFamilies(catalog),
    mindsConventions && warnOfConventions(profile.vision, isModelNamed),
    selection.mix && mix({ weights: selection.mix, mixBy, mixTotal, mixRepeat }),
    selection.shuffle && shuffle(seed),
    warnOfAbsolutePaths(exporter),
  ]

  return { admit: fuse(run, admit), eachBatch: fuse(run, eachBatch), together: fuse(run, together) }
}
