import { hash } from "node:crypto"
import { isObject } from "@trajmill/io/json/values"
import type { SourceRecord } from "@trajmill/io/records/container"
import { type Problem, quote } from "@trajmill/model/finding"
import type { Dialect, PlacedRecord } from "../dialect.ts"
import type { Position } from "../exporter.ts"
import { idOf } from "../fields.ts"
import { stemOf } from "../layouts.ts"
import { identityOf, MODALITIES } from "./task.ts"

/** Where the join leaves a task's target. No key of the data can be this. */
export const TARGET = Symbol("target")
export const TARGET_PLACE = Symbol("where the target lies")

export const isTargetFile = (file: string) => file.startsWith("evgr_gt/")

type Read = (file: string) => AsyncIterable<SourceRecord>

interface Listed<A> extends Position {
  readonly line?: number
  readonly content: A
  claimed: boolean
  /** Another line of these files that has the same id. */
  repeated?: Problem["at"]
}

const placeOf = ({ file, row, line }: Listed<unknown>): Problem["at"] => ({ file, row, line })

/** Other files' lines by id, and the first line that has none. */
async function indexById<A>(files: ReadonlyArray<string>, read: Read, keep: (value: unknown) => A) {
  const byId = new Map<string, Listed<A>>()
  const nameless: Position[] = []
  for (const file of files) {
    let row = 0
    for await (const record of read(file)) {
      row++
      const id = idOf(record)
      const earlier = id === null ? undefined : byId.get(id)
      if (id === null) nameless.push({ file, row })
      else if (earlier) earlier.repeated ??= { file, row, line: record.line }
      else byId.set(id, { file, row, line: record.line, content: keep(record.value), claimed: false })
    }
  }
  const [first] = nameless
  return { byId, nameless, hint: first ? ` Row ${first.row} of ${first.file} is not valid JSON or has no id.` : "" }
}

// A replacer for `JSON.stringify` would be called for each frame's path.
function withSortedKeys(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withSortedKeys)
  if (!isObject(value)) return value
  const members = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))
  return Object.fromEntries(members.map(([key, member]) => [key, withSortedKeys(member)]))
}
const digestOf = (value: unknown) => hash("sha256", JSON.stringify(withSortedKeys(value)), "base64")

/** Each task once, with its target, checked against its copy in `train.jsonl`. One bad line costs one task. */
export const joinTasks: NonNullable<Dialect["join"]> = async function* (files, joined, read) {
  const targetFiles = joined.filter(isTargetFile)
  const [trainFile] = joined.filter((file) => !isTargetFile(file))
  const targets = await indexById(targetFiles, read, (value) => value)
  const train = await indexById(trainFile ? [trainFile] : [], read, digestOf)
  const identities = new Map<string, string>()
  const remarks: PlacedRecord[] = []
  let namelessTasks = 0

  for (const file of files) {
    const modality = MODALITIES.find((name) => name === stemOf(file))
    let row = 0
    let lastTargetRow = 0
    let ordered = true
    for await (const record of read(file)) {
      row++
      const id = idOf(record)
      const task = record.value
      if (id === null || !isObject(task)) {
        namelessTasks++
        yield { ...record, file, row }
        continue
      }
      const target = targets.byId.get(id)
      const copy = train.byId.get(id)
      const problems: Problem[] = []
      const add = (code: Problem["code"], message: string, at?: Problem["at"]) => problems.push({ code, message, at })
      const identity = hash("sha256", identityOf(task) ?? id, "base64")
      const twin = identities.get(identity) ?? id
      identities.set(identity, twin)

      if (target?.claimed || copy?.claimed)
        add("id-repeated", `The id ${quote(id)} is repeated; an earlier task has it.`)
      else if (twin !== id)
        add("task-repeated", `The task repeats ${quote(twin)}: the same question, answer and media.`)
      else if (modality && task.modality !== modality)
        add("task-keys", `The task's modality is not that of its file, ${modality}.`)
      else if (trainFile && !copy) add("task-unpaired", `The task is missing from ${trainFile}.${train.hint}`)
      else if (copy && copy.content !== digestOf(task))
        add("task-copies-differ", `The task differs from its copy in row ${copy.row} of ${trainFile}.`)
      if (targetFiles.length > 0 && !target) add("target-missing", `The task has no target in evgr_gt/.${targets.hint}`)
      else if (target?.repeated && !target.claimed && !copy?.repeated)
        add("target-invalid", "evgr_gt/ has two targets with this task's id.", target.repeated)
      else if (target && stemOf(target.file) !== task.modality)
        add(
          "target-missing",
          `The task's target is in ${target.file}, not in the file of its modality.`,
          placeOf(target),
        )

      if (target && modality && !target.claimed) {
        ordered &&= target.row > lastTargetRow
        lastTargetRow = target.row
      }
      const others = [target, copy].filter((listed) => listed !== undefined)
      for (const listed of others) listed.claimed = true
      const alsoAt = others.map((listed) => ({ file: listed.file, row: listed.row }))
      const value = { ...task, [TARGET]: target?.content, [TARGET_PLACE]: target && placeOf(target) }
      yield { ...record, value, file, row, alsoAt, problems }
    }
    const message =
      "The targets are not in the order of these tasks. They were paired by id; upstream's own code pairs by line."
    if (!ordered)
      remarks.push({ value: undefined, file, row: 0, undecodable: true, problems: [{ code: "target-order", message }] })
  }

  // A task whose line is unreadable has been counted; its copy and its target are not further losses.
  const unclaimed = <A>(byId: Map<string, Listed<A>>) =>
    [...byId].filter(([, listed]) => !listed.claimed).slice(namelessTasks)
  for (const [id, { file, row, line }] of unclaimed(train.byId)) {
    const problems = [{ code: "task-unpaired", message: `The task is in ${file} but missing from data/.` } as const]
    yield { value: { id }, file, row, line, undecodable: true, problems }
  }
  for (const [id, { file, row, line }] of unclaimed(targets.byId)) {
    const problems = [{ code: "target-without-task", message: `No task has the target's id, ${quote(id)}.` } as const]
    if (!train.byId.has(id)) yield { value: undefined, file, row, line, undecodable: true, problems }
  }
  yield* remarks
}
