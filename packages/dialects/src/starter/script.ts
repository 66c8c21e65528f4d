import { isObject } from "@trajmill/io/json/values"
import { RECORDS } from "@trajmill/io/open/as-one"
import {
  areTurns,
  entriesUnder,
  holdsRollouts,
  holdsText,
  type Leaf,
  leafFor,
  leavesOf,
  mediaAmong,
  questionAmong,
} from "../advice/keys.ts"
import { listed } from "../advice/wording.ts"
import { listOf } from "../chat/media.ts"
import { EACH } from "../registry/wildcards.ts"
import { type Body, bodyFor } from "./bodies.ts"
import { HELPERS, indented, literal, Owner } from "./python.ts"

// A reading script to start from, in Python, with the records' own keys.

type Values = Readonly<Record<string, unknown>>

const MOST_ROWS = 20
const MOST_EXTRAS = 8
const MOST_KEYS_OF_OWNER = 20
const MOST_LISTED_KEYS = 40
const DEEPEST_LIST = 2

export interface Starter {
  readonly source: string
  /** It defines `read_file`, and is to be given all the records of a file. */
  readonly readsFiles: boolean
  /** What the user must check. */
  readonly notes: ReadonlyArray<string>
}

/** How a script gets from what it is given to the records that each make a row. */
interface Unpacking {
  readonly rows: ReadonlyArray<Values>
  /** The function that trajmill calls. It calls `row_of`. Without it, a record is a row. */
  readonly entry?: ReadonlyArray<string>
}

/** Records that each hold a group of rollouts, with their scores in lists of the same length. */
function rolloutsApart(records: ReadonlyArray<Values>): Unpacking | undefined {
  const leaves = leavesOf(records).filter(({ steps }) => steps.length === 1)
  const group = leaves.find(holdsRollouts)
  if (!group) return undefined
  const lengthsOf = ({ values }: Leaf): string => values.map((value) => Array.isArray(value) && value.length).join()
  // Images or accepted answers may be as many by chance.
  const isScore = ({ values }: Leaf): boolean =>
    values.flat().every((one) => ["number", "boolean"].includes(typeof one))
  const keys = [group, ...leaves.filter((leaf) => isScore(leaf) && lengthsOf(leaf) === lengthsOf(group))].map(
    ({ path }) => path,
  )
  const rows = records.flatMap((record) =>
    listOf(record[group.path])
      .slice(0, MOST_ROWS)
      .map((_, at) => ({ ...record, ...Object.fromEntries(keys.map((key) => [key, listOf(record[key])[at]])) })),
  )
  return {
    rows,
    entry: [
      "def read(record):",
      `    keys = [${keys.map(literal).join(", ")}]`,
      "    return [row_of({**record, **dict(zip(keys, values))}) for values in zip(*map(record.get, keys))]",
    ],
  }
}

/** Entries with no question or answer of their own would all repeat their record's, and lose what they hold. */
function holdsRows(list: Leaf): boolean {
  const leaves = leavesOf(entriesUnder(list))
  const hasWords = (["response", "answer", "caption"] as const).some((meaning) => leafFor(meaning, leaves))
  return hasWords || questionAmong(leaves) !== undefined || leaves.some((leaf) => entriesUnder(leaf).length > 0)
}

/** Records that each hold several rows: in lists, or under their ids. */
function* unpackings(records: ReadonlyArray<Values>): Generator<Unpacking> {
  const keyed = records.flatMap(Object.values)
  const shapes = new Set(keyed.slice(0, MOST_ROWS).map((value) => isObject(value) && Object.keys(value)[0]))
  if (keyed.length > records.length && keyed.every(isObject) && shapes.size === 1) {
    const rows = records.flatMap((record) => Object.entries(record).slice(0, MOST_ROWS))
    yield {
      rows: rows.map(([id, row]) => ({ ...(row as Values), id })),
      entry: ["def read(record):", '    return [row_of({**row, "id": key}) for key, row in record.items()]'],
    }
  }
  const group = rolloutsApart(records)
  if (group) return yield group
  yield { rows: records }
  const lists = leavesOf(records).filter((leaf) => leaf.steps.length === 1 && entriesUnder(leaf).length > 0)
  const keysOf = (list: Leaf): string => Object.keys(entriesUnder(list)[0] ?? {}).join()
  for (const list of lists.filter(holdsRows)) {
    const alike = lists.filter((other) => keysOf(other) === keysOf(list)).map(({ path }) => path)
    const rows = records.flatMap((record) => {
      const shared = Object.entries(record).filter(([key]) => !alike.includes(key))
      const entries = [record[list.path] ?? []].flat().filter(isObject).slice(0, MOST_ROWS)
      return entries.map((entry) => ({ ...Object.fromEntries(shared), ...entry }))
    })
    // Several such lists are a dataset's splits.
    const entry =
      alike.length > 1
        ? `    return [{**row_of({**record, **row}), "split": key} for key in [${alike.map(literal).join(", ")}] for row in record[key]]`
        : `    return [row_of({**record, **row}) for row in record.get(${literal(list.path)}) or []]`
    yield { rows, entry: ["def read(record):", entry] }
  }
}

/** A file whose records are the turns of one conversation, or of several that a key tells apart. */
function unpackingOfFile(records: ReadonlyArray<Values>): Unpacking {
  const key = leafFor("conversation", leavesOf(records))
  if (!key) {
    return {
      rows: [{ [RECORDS]: records }],
      entry: ["def read_file(records, path):", `    return row_of({"${RECORDS}": records})`],
    }
  }
  return {
    rows: [{ id: key.values[0], [RECORDS]: records }],
    entry: [
      "def read_file(records, path):",
      "    conversations = {}",
      "    for record in records:",
      `        conversations.setdefault(${new Owner("record", records.length).at(key)}, []).append(record)`,
      `    return [row_of({"id": key, "${RECORDS}": turns}) for key, turns in conversations.items()]`,
    ],
  }
}

/** The statement that returns the row, with its id, its answer for the judge, and its scores. */
function returned(rows: ReadonlyArray<Values>): string[] {
  const record = new Owner("record", rows.length)
  const leaves = leavesOf(rows)
  const id = leafFor("id", leaves)
  const answer = leafFor("answer", leaves)
  const domain = leafFor("domain", leaves)
  const tools = leafFor("tools", leaves)
  const scores = leaves
    .filter((leaf) => leaf.steps.length === 1 && leaf !== id && leaf !== answer)
    .filter(({ values }) => values.every((value) => ["number", "bigint", "boolean"].includes(typeof value)))
    .slice(0, MOST_EXTRAS)
  const members = [
    id && new Set(id.values).size === rows.length && `"id": ${record.at(id)}`,
    domain && `"domain": ${record.at(domain)}`,
    tools && `"tools": ${record.at(tools)}`,
    '"messages": messages',
    answer && `"targets": {"answer": ${record.at(answer)}}`,
    scores.length > 0 && `"extra": {${scores.map((leaf) => `${literal(leaf.path)}: ${record.at(leaf)}`).join(", ")}}`,
  ]
  return ["return {", ...indented(members.flatMap((member) => (member ? `${member},` : []))), "}"]
}

function sourceOf({ lines, constants = [] }: Body, { rows, entry }: Unpacking): string {
  const main = [`def ${entry ? "row_of" : "read"}(record):`, ...indented([...lines, ...returned(rows)])]
  const functions: ReadonlyArray<string>[] = [main, ...(entry ? [entry] : [])]
  const uses = (name: string): boolean => [constants, ...functions].flat().some((line) => line.includes(name))
  for (const [name, helper] of Object.entries(HELPERS).reverse()) if (uses(name)) functions.push(helper)
  const imports = [
    ...(uses("json.dumps") ? ["import json"] : []),
    ...(uses("re.split") || uses("re.compile") ? ["import re"] : []),
    ...(uses("ascii_uppercase") ? ["from string import ascii_uppercase"] : []),
  ]
  return [imports, constants, ...functions]
    .filter((block) => block.length > 0)
    .map((block) => block.join("\n"))
    .join("\n\n")
}

/** A script's rows keep only what it names, so the user is told of the rest. */
function unreadNote(source: string, rows: ReadonlyArray<Values>): string | undefined {
  const isNamed = (key: string | undefined): boolean => source.includes(literal(key ?? ""))
  const unreadIn = (owners: ReadonlyArray<Values>, above = ""): string[] =>
    leavesOf(owners).flatMap((leaf) => {
      if (!isNamed(leaf.steps[0]) || (leaf.steps.length > 1 && above === "" && !isNamed(leaf.steps.at(-1))))
        return above + leaf.path
      const isWalked = above === "" && !leafFor("tools", [leaf])
      return isWalked ? unreadIn(entriesUnder(leaf), `${leaf.path}.${EACH}.`) : []
    })
  const unread = unreadIn(rows)
  return unread.length > 0 ? `The script does not read ${listed(unread)}. Add any that the rows need.` : undefined
}

/** Scripts that may read these records, with the likeliest first. `file` has all the records of one small file. */
export function* startersFor(records: ReadonlyArray<Values>, file: ReadonlyArray<Values> = []): Generator<Starter> {
  const ways = [
    ...(areTurns(leavesOf(records)) ? [] : unpackings(records)),
    ...(file.length > 1 ? [unpackingOfFile(file)] : []),
  ]
  for (const way of ways) {
    const body = way.rows.length > 0 ? bodyFor(way.rows) : undefined
    const readsFiles = way.entry?.[0]?.includes("read_file") ?? false
    if (!body) continue
    const source = sourceOf(body, way)
    yield { source, readsFiles, notes: [body.note ?? [], unreadNote(source, way.rows) ?? []].flat() }
  }
}

function kindOf(leaf: Leaf): string {
  if (mediaAmong([leaf], "images").length + mediaAmong([leaf], "videos").length > 0) return "media"
  if (entriesUnder(leaf).length > 0) return "a list of objects"
  if (leaf.values.every(Array.isArray)) return "a list"
  return holdsText(leaf) ? "text" : isObject(leaf.values[0]) ? "an object" : "a value"
}

/** A comment for each key, and after all of those, for the keys of the objects in their lists. */
function describedKeys(owners: ReadonlyArray<Values>, variable: string, depth = 0): string[] {
  const leaves = leavesOf(owners).slice(0, MOST_KEYS_OF_OWNER)
  const placeOf = ({ steps }: Leaf): string => variable + steps.map((key) => `[${literal(key)}]`).join("")
  const lists = depth < DEEPEST_LIST ? leaves.filter((leaf) => !leafFor("tools", [leaf])) : []
  return [
    ...leaves.map(
      (leaf) => `# ${placeOf(leaf)} is ${kindOf(leaf)}${leaf.values.length < owners.length ? ", or absent" : ""}`,
    ),
    ...lists.flatMap((list) => {
      const isNested = list.values.every(Array.isArray) && list.values.flat().every(Array.isArray)
      const entries = isNested ? list.values.flat(2).filter(isObject) : entriesUnder(list)
      return describedKeys(entries, placeOf(list) + (isNested ? "[i][j]" : "[i]"), depth + 1)
    }),
  ]
}

/** For records that no script was found for: their keys, and the shape of a row. It refuses to run until it is edited. */
export function skeletonFor(records: ReadonlyArray<Values>): string {
  const leaves = leavesOf(records)
  const keys = describedKeys(records, "record").slice(0, MOST_LISTED_KEYS)
  const unfinished = 'raise NotImplementedError("make the messages of the keys above, and remove this line")'
  const message = (role: string, text: string): string =>
    `{"role": ${role}, "content": [{"type": "text", "text": ${text}}]}`
  const lines = areTurns(leaves)
    ? [
        "def read_file(records, path):",
        "    messages = []",
        "    for record in records:",
        ...indented(indented([...keys, unfinished, `messages.append(${message("role", "text")})`])),
      ]
    : [
        "def read(record):",
        ...indented([
          ...keys,
          unfinished,
          "messages = [",
          ...indented([`${message('"user"', "question")},`, `${message('"assistant"', "reply")},`]),
          "]",
        ]),
      ]
  return [...lines, '    return {"messages": messages}'].join("\n")
}
