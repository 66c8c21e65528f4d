import { posix } from "node:path"
import { leavesOf, mediaAmong } from "@trajmill/dialects/advice/keys"
import type { Trial, TriedRow } from "@trajmill/dialects/advice/trial"
import { linesOf, preview, quotedKeys } from "@trajmill/dialects/advice/wording"
import type { Starter } from "@trajmill/dialects/starter/script"
import { fenced, shellWord } from "@trajmill/dialects/trainer/card"
import { isObject } from "@trajmill/io/json/values"
import type { Storages } from "@trajmill/io/open/storages"
import { MediaFinder, type MediaSpace } from "@trajmill/media/finder"
import { FrameFolders } from "@trajmill/media/frame-folders"
import { MediaTable } from "@trajmill/media/table"

export const TOO_LARGE_FOR_SCRIPTS =
  "No mapping reads these rows, and a script would get the whole object, which is too large. Save the list of rows alone, and try that file."

const ENDS_LEFT_OUT =
  "With accept: [turn-order], trainers get a row without an assistant's turn that opens it, a user's turn that ends it, and any steps after its context was rewritten."

/** The source that advice is for. */
export interface Advised {
  readonly storages: Storages
  readonly name: string
  readonly media: MediaSpace
  readonly hasMediaInOwnFolder?: boolean
}

/** What a run would say of the first media file that is not there. */
async function missingMedia(source: Advised, { draft, record }: TriedRow): Promise<string[]> {
  const { storages, name, media, hasMediaInOwnFolder } = source
  const [item] = draft?.media ?? []
  if (!item?.path || item.bytes || media.archives.length > 0) return []
  const finder = new MediaFinder(storages, new MediaTable(), media)
  const beside = posix.join(posix.dirname(record.file ?? ""), item.path)
  if (hasMediaInOwnFolder && (await finder.findIfThere(beside)) !== undefined) return []
  if (item.mayBeFolder && (await new FrameFolders(storages, media.roots).framesIn(item.path)).length > 0) return []
  const found = await finder.find(item.path, { name, dialect: "" })
  return typeof found === "number" ? [] : [`Its media must be found too. ${found.message}`]
}

/** How the rows fared. `shown` is the one to show. */
async function outcomeOf(
  source: Advised,
  rows: ReadonlyArray<TriedRow>,
  shown: TriedRow | undefined,
): Promise<string[]> {
  const read = rows.filter(({ draft }) => draft)
  const row = shown ?? (read[0] as TriedRow)
  const { draft } = row
  if (!draft) return []
  const tried = `${read.length === rows.length ? "all" : `${read.length} of the`} ${rows.length} rows that were tried`
  const which = row === read[0] ? "the first" : "the first that it mends"
  const [error] = rows.find((other) => !other.draft)?.problems ?? []
  return [
    `It reads ${rows.length === 1 ? "the row" : `${tried}, and ${which}`} as this ${draft.kind}:`,
    ...preview(draft),
    ...(error
      ? [`To go on without the others, raise --max-rejects. The first is rejected as ${error.code}: ${error.message}`]
      : []),
    ...(await missingMedia(source, row)),
  ]
}

/** What a mapping leaves for the user to decide. */
function doubtsOf({ mapping, rows }: Trial): string[] {
  const leaves = leavesOf(rows.map(({ record }) => record.value).filter(isObject))
  const unused = leaves.filter(({ path }) => !Object.values(mapping).includes(path))
  const images = mapping.images ? mediaAmong(unused, "images").map(({ path }) => path) : []
  const lacksAnswer = rows.some(({ problems }) => problems.some(({ code }) => code === "answer-missing"))
  return [
    ...(mapping.id === null ? ["Rows share their ids, so id: null numbers them. The id stays in extra."] : []),
    ...(mapping.accept?.includes("turn-order") ? [ENDS_LEFT_OUT] : []),
    ...(images.length > 0
      ? [`Images are also under ${quotedKeys(images)}. Name the ones that the model is to see.`]
      : []),
    ...(lacksAnswer
      ? [
          `No key is surely its answer. Add "response: KEY" for a reply to train on, or "answer: KEY" for what a judge compares with. The other keys are ${quotedKeys(unused.map(({ path }) => path))}.`,
        ]
      : []),
  ]
}

const howToUse = ({ name }: Advised, file: string): string =>
  `save it as ${file}, and add --read ${shellWord(`${name}=${file}`)}`

/** `before` is how the same records fared without it. */
export async function mappingAdvice(source: Advised, found: Trial, before: Trial): Promise<string> {
  const hadFindings = (at: number): boolean => before.rows[at]?.problems.length !== 0
  const shown = found.rows.find(({ draft }, at) => draft && hadFindings(at))
  return [
    `Here is a guess at a mapping for ${source.name}. Check it, ${howToUse(source, "map.yaml")}:`,
    "",
    ...linesOf(found.mapping).map((line) => `  ${line}`),
    "",
    ...(await outcomeOf(source, found.rows, shown)),
    ...doubtsOf(found),
  ].join("\n")
}

export async function scriptAdvice(source: Advised, starter: Starter, rows: TriedRow[] | undefined): Promise<string> {
  return [
    `No mapping of keys is enough for ${source.name}, so here is a script to start from. Check it, ${howToUse(source, "read.py")}:`,
    "",
    fenced("python", [starter.source]),
    "",
    ...(rows ? await outcomeOf(source, rows, undefined) : ["It was not tried, since Python did not run here."]),
    ...starter.notes,
  ].join("\n")
}

/** `isUnknown` says that no dialect knows the records, so that a mapping may only lack the meaning of their keys. */
export function skeletonAdvice(source: Advised, skeleton: string, isUnknown: boolean): string {
  const opening = isUnknown
    ? `The keys of ${source.name} do not say what they hold. If one has the question and another the reply, write "question: KEY" and "response: KEY" on two lines, ${howToUse(source, "map.yaml")}. Otherwise complete this script`
    : `No mapping of keys is enough for ${source.name}. Complete this script`
  return [`${opening}, ${howToUse(source, "read.py")}:`, "", fenced("python", [skeleton])].join("\n")
}

/** For a mapping that finds the turns, and whose rows have a fault of their own. */
export function whyNot({ mapping, rows }: Trial): string {
  const [error] = rows.find(({ draft }) => !draft)?.problems ?? []
  const lines = linesOf(mapping).join(" and ")
  return `The turns are found with ${lines}, but the rows that were tried are then rejected as ${error?.code}: ${error?.message}`
}
