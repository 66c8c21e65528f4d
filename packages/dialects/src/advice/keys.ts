import { isObject } from "@trajmill/io/json/values"
import { IMAGE_FILE, VIDEO_FILE } from "@trajmill/io/media/file-names"
import { holdsTurns } from "../chat/flat.ts"
import { embeddedIn, listOf } from "../chat/media.ts"
import { hasText } from "../chat/turns.ts"

// What the keys of some records may hold, by their names and their values. All of it is a guess, for advice only.

type Values = Readonly<Record<string, unknown>>

const DEEPEST = 3
const MOST_KEYS = 500

/** A key that holds no object, with what each record has there. */
export interface Leaf {
  readonly steps: ReadonlyArray<string>
  readonly path: string
  /** Its own key, in snake case. */
  readonly name: string
  readonly values: unknown[]
}

const inSnakeCase = (key: string): string =>
  key
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[ -]/g, "_")
    .toLowerCase()

/** An embedded image, a call, and an action with its arguments are each one value. */
const isWhole = (key: string, value: Values): boolean =>
  "bytes" in value || "arguments" in value || /^actions?$/i.test(key)

export function leavesOf(records: ReadonlyArray<Values>): Leaf[] {
  const leaves = new Map<string, Leaf>()
  function visit(owner: Values, above: ReadonlyArray<string>): void {
    for (const [key, value] of Object.entries(owner)) {
      const steps = [...above, key]
      const path = steps.join(".")
      if (isObject(value) && steps.length < DEEPEST && !isWhole(key, value)) visit(value, steps)
      else if (listOf(value).length > 0 && (leaves.has(path) || leaves.size < MOST_KEYS)) {
        if (!leaves.has(path)) leaves.set(path, { steps, path, name: inSnakeCase(key), values: [] })
        leaves.get(path)?.values.push(value)
      }
    }
  }
  for (const record of records) visit(record, [])
  return [...leaves.values()].sort((a, b) => a.steps.length - b.steps.length)
}

/** The objects in the lists that a key holds. */
export const entriesUnder = ({ values }: Leaf): Values[] =>
  values.every(Array.isArray) ? values.flat().filter(isObject) : []

/** Whether a key has several rollouts of its record: whole conversations, or replies to one prompt. */
export const holdsRollouts = ({ name, values }: Leaf): boolean =>
  values.every(
    (value) =>
      Array.isArray(value) &&
      (/^(?:responses|completions|outputs|generations)$/.test(name)
        ? value.every((one) => typeof one === "string")
        : value.every((one) => Array.isArray(one) && holdsTurns(one))),
  )

const isImage = (value: unknown): boolean =>
  typeof value === "string"
    ? (IMAGE_FILE.test(value) && !value.includes("\n")) || embeddedIn(value.slice(0, 200)) !== undefined
    : value instanceof Uint8Array || (isObject(value) && "bytes" in value)

const isVideo = (value: unknown): boolean => typeof value === "string" && VIDEO_FILE.test(value)

const holdsOnly = (leaf: Leaf, fits: (value: unknown) => boolean): boolean => leaf.values.flatMap(listOf).every(fits)

const ID_NAME = /(?:^|_)(?:[a-z]?id|uu?id|idx|index|key|hash|name|path|url|file|type|version|date|time)s?$/

export const holdsText = (leaf: Leaf): boolean =>
  leaf.values.every((value) => typeof value === "string") && !holdsOnly(leaf, isImage) && !holdsOnly(leaf, isVideo)

/** Such as `t_17`, `HumanEval/3` or a hash. */
const isCode = (value: unknown): boolean => /^(?=.*\d)(?=.*[a-z])[\w.:/|#-]+$/i.test(String(value))

const holdsWords = (leaf: Leaf): boolean => holdsText(leaf) && !ID_NAME.test(leaf.name) && !leaf.values.every(isCode)

const PROSE = /(?:\S+\s+){3}\S|\?$|(?:(?!\p{ASCII})\p{L}){4}/u

export const holdsProse = (leaf: Leaf): boolean =>
  holdsWords(leaf) && leaf.values.some((value) => PROSE.test(String(value).slice(0, 1000)))

const holdsPlainValues = (leaf: Leaf): boolean =>
  holdsOnly(leaf, (value) => hasText(value) || typeof value !== "object") && !holdsOnly(leaf, isImage)

/** Within other keys, or in a few words, a "context" is a label such as "bar chart". */
const holdsPassage = (leaf: Leaf): boolean =>
  leaf.steps.length === 1 && holdsPlainValues(leaf) && holdsProse({ ...leaf, values: leaf.values.flat() })

const holdsSchemas = (leaf: Leaf): boolean => {
  const entries = entriesUnder(leaf).map((entry) => (isObject(entry.function) ? entry.function : entry))
  return (
    entries.length > 0 && entries.every((entry) => "name" in entry && ("description" in entry || "parameters" in entry))
  )
}

/** Whatever its name, what lies among a run's settings is nothing that the model said or should say. */
const isSetting = ({ steps }: Leaf): boolean => steps.slice(0, -1).some((key) => /args|config|param|setting/i.test(key))

const exactly = (names: string): RegExp[] => names.split(" ").map((name) => new RegExp(`^(?:${name})$`))

/** For each meaning, the names that say so, with the surest first, and the values that such a key must have. */
const MEANINGS = {
  system: { names: exactly("system (?:system|sys)_(?:prompt|message|instruction|text)"), fits: () => true },
  question: {
    names: [
      ...exactly("question query instruction problem prompt ask goal q input"),
      /^(?!sys)(?:\w+_)?(?:question|query|instruction|problem|prompt|goal)(?:_text|_statement)?$/,
    ],
    fits: holdsWords,
  },
  /** These names are as often those of a label. */
  request: {
    names: exactly(
      "(?:user|human|task|input)_(?:text|message|input|description) human user task request objective intent",
    ),
    fits: holdsProse,
  },
  response: {
    names: [
      ...exactly("responses? reply completions? outputs? assistant generations? a"),
      /^(?:model|assistant|gpt|bot|generated|final|output)_(?:response|reply|completion|output|text|message)$/,
    ],
    fits: (leaf: Leaf) => holdsWords(leaf) && !isSetting(leaf),
  },
  /** A response that is turns. */
  replies: {
    names: exactly("response reply completion outputs?"),
    fits: ({ values }: Leaf) => values.every(holdsTurns),
  },
  tools: { names: exactly("tools functions? tool_(?:defs|definitions|schemas)"), fits: holdsSchemas },
  answer: {
    names: exactly(
      "answers? (?:gold|gt|correct|final|true|expected|reference|ref)_answers? ground_?truths? gold gts? truth ideal targets? expected(?:_output)? references? (?:canonical_)?solution label cls",
    ),
    fits: (leaf: Leaf) => holdsPlainValues(leaf) && !isSetting(leaf),
  },
  caption: { names: exactly("caption txt text description"), fits: holdsWords },
  passage: { names: exactly("contexts? passage article documents? hint"), fits: holdsPassage },
  choices: { names: exactly("choices options candidates"), fits: () => true },
  domain: { names: exactly("domain topic category subject"), fits: holdsText },
  id: {
    names: exactly("id uu?id qid __key__ (?:task|episode|sample|question|instance|example|trajectory)_id"),
    fits: ({ values }: Leaf) => values.every((value) => typeof value !== "object"),
  },
  speaker: { names: exactly("role from speaker author sender who actor source type"), fits: holdsText },
  speech: { names: exactly("content text value message utterance say msg body"), fits: holdsText },
  conversation: {
    names: exactly("(?:conversation|conv|dialog|dialogue|session|thread|episode|chat|message_tree)_?id"),
    fits: () => true,
  },
  thought: { names: exactly("thoughts? reasoning thinking think rationale why"), fits: holdsText },
  action: { names: exactly("code command actions? operation response output"), fits: () => true },
  observation: { names: exactly("observation obs result tool_output feedback"), fits: holdsText },
} satisfies Record<string, { names: RegExp[]; fits: (leaf: Leaf) => boolean }>

/** The one key with this meaning. Undefined if two have the same claim. */
export function leafFor(meaning: keyof typeof MEANINGS, leaves: ReadonlyArray<Leaf>): Leaf | undefined {
  const { names, fits } = MEANINGS[meaning]
  for (let depth = 1; depth <= DEEPEST; depth++) {
    for (const name of names) {
      const found = leaves.filter((leaf) => leaf.steps.length === depth && name.test(leaf.name) && fits(leaf))
      if (found.length > 0) return found.length === 1 ? found[0] : undefined
    }
  }
  return undefined
}

/** The question by its name, or else the only prose that has no other meaning. */
export function questionAmong(leaves: ReadonlyArray<Leaf>): Leaf | undefined {
  const named = leafFor("question", leaves) ?? leafFor("request", leaves)
  if (named) return named
  const others = (["system", "response", "answer", "passage", "thought"] as const).map((meaning) =>
    leafFor(meaning, leaves),
  )
  const prose = leaves.filter((leaf) => leaf.steps.length === 1 && holdsProse(leaf) && !others.includes(leaf))
  return prose.length === 1 && !leafFor("caption", prose) ? prose[0] : undefined
}

export const mediaAmong = (leaves: ReadonlyArray<Leaf>, field: "images" | "videos"): Leaf[] =>
  leaves.filter((leaf) => holdsOnly(leaf, field === "images" ? isImage : isVideo))

const ROLE_NAMES = {
  system: /^(?:system|sys|developer)$/i,
  user: /^(?:user|human|usr|customer|client|prompter|questioner|patient|student)$/i,
  assistant: /^(?:assistant|gpt|model|agent|ai|bot|chatbot|chatgpt|claude|bard|bing|llm)$/i,
  tool_call: /^(?:tool|function)[ _-]?(?:call|use)s?$/i,
  tool: /^(?:env|environment|obs|observation|(?:tool|function|api|execution)(?:[ _-]?(?:result|output|response))?s?)$/i,
} as const

export type GuessedRole = keyof typeof ROLE_NAMES

export const roleNamed = (name: string): GuessedRole | undefined =>
  (Object.keys(ROLE_NAMES) as GuessedRole[]).find((role) => ROLE_NAMES[role].test(name))

/** Whether the records are each a turn of a conversation, and no row. */
export function areTurns(leaves: ReadonlyArray<Leaf>): boolean {
  const roles = leafFor("speaker", leaves)?.values.map((name) => roleNamed(String(name))) ?? []
  return roles.includes("user") && roles.includes("assistant")
}
