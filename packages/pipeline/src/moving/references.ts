import type { Json, JsonObject, PlainTargets } from "@trajmill/model/plain"
import { isJsonObject, objectIn } from "@trajmill/model/plain-calls"

// Where a source puts the right answer beside a rollout.

/** In order of trust. */
const PATHS: ReadonlyArray<string> = [
  "answer",
  "ground_truth",
  "reward_model.ground_truth",
  "gt_answer",
  "correct_answer",
  "reference_answer",
  "gt",
  "gts",
  "extra_info.answer",
  "extra_info.ground_truth",
  "solution",
]

export interface Reference {
  /** The key at the top of `extra` under which it lies. */
  readonly column?: string
  /** A value that is no string is given as JSON. */
  readonly text: string
  write(text: string): void
}

const isEmpty = (value: Json | undefined): boolean =>
  value === undefined || value === null || /^(""|"\s+"|\[\]|\{\})$/.test(JSON.stringify(value))

function referenceAt(owner: JsonObject, key: string, column?: string): Reference[] {
  const value = owner[key]
  if (isEmpty(value)) return []
  const isText = typeof value === "string"
  const write = (text: string): void => {
    owner[key] = isText ? text : JSON.parse(text)
  }
  return [{ column, text: isText ? value : JSON.stringify(value), write }]
}

interface Judged {
  readonly targets: Pick<PlainTargets, "answer" | "extra"> | null
  readonly extra: JsonObject
}

/** Each reference answer that the row has, the most trusted first. */
export function referencesIn({ targets, extra }: Judged): Reference[] {
  const inColumns = PATHS.flatMap((path) =>
    [targets?.extra, extra].filter(isJsonObject).flatMap((columns) => {
      const [column = "", member] = path.split(".")
      return referenceAt(member ? objectIn(columns[column]) : columns, member ?? column, column)
    }),
  )
  return [...referenceAt(objectIn(targets), "answer"), ...inColumns]
}
