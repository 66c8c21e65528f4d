import { questionWords } from "@trajmill/dialects/question"
import { sha256 } from "@trajmill/engine/digest"
import type { Message } from "@trajmill/model/trajectory"
import { numberColumn } from "../table/columns.ts"
import { type Measure, type Measuring, measuring } from "./measure.ts"

const FOUR_WORDS = /^(?:[^ ]+ ){3}/

/** 48 bits of a hash of the question's words. Undefined if they are too few to tell one question from another. */
export function hashQuestion(messages: ReadonlyArray<Message>): number | undefined {
  const words = questionWords(messages)
  return FOUR_WORDS.test(words) ? Number.parseInt(sha256(words).slice(0, 12), 16) : undefined
}

export const QUESTION = numberColumn("question")

export const question: Measure<null, number> = {
  name: "question",
  version: 1,
  open: () => (row) => hashQuestion(row.draft.messages),
}

export const measureQuestion: Measuring = measuring(question, { settings: null, column: QUESTION, reads: "text" })
