import { sha256 } from "@trajmill/engine/digest"
import { modalityOf } from "@trajmill/model/views"
import { type Column, numberColumn } from "../table/columns.ts"
import { DIGEST_LENGTH, digestsOf } from "../table/digests.ts"
import { type Measure, type Measuring, measuring } from "./measure.ts"
import { hashQuestion } from "./question.ts"

/** Each has its own draws, so that a sample is not also the head of the shuffle. */
type Purpose = "sample" | "holdout" | "mix" | "shuffle"

/** A number from 0 to 1 that depends on these three alone, and so not on what other rows there are. */
export const drawFor = (purpose: Purpose | "chance", seed: number, key: string): number =>
  Number.parseInt(sha256(`${purpose}\n${seed}\n${key}`).slice(0, 13), 16) / 2 ** 52

export const DRAWS: Readonly<Record<Purpose, Column<number>>> = {
  sample: numberColumn("sample draw"),
  holdout: numberColumn("holdout draw of the text"),
  mix: numberColumn("mix draw"),
  shuffle: numberColumn("shuffle draw"),
}

export const draw: Measure<{ readonly purpose: Purpose; readonly seed: number }, number> = {
  name: "random order",
  version: 1,
  open:
    ({ purpose, seed }) =>
    (row) =>
      drawFor(purpose, seed, row.id),
}

export const drawByIds = (purpose: Exclude<Purpose, "holdout">, seed: number): Measuring =>
  measuring(draw, { settings: { purpose, seed }, column: DRAWS[purpose], reads: "id" })

/** The holdout's draw for a row that asks about no media. Rows with one question have the same. */
export const ownDraw: Measure<number, number> = {
  name: "holdout",
  version: 1,
  open:
    (seed) =>
    ({ draft }) => {
      if (modalityOf(draft.messages) !== "text") return undefined
      const question = hashQuestion(draft.messages)
      const group = question ? `question ${question}` : `messages ${digestsOf(draft).digests.slice(0, DIGEST_LENGTH)}`
      return drawFor("holdout", seed, group)
    },
}

/** For rows as their sources have them. */
export const drawByText = (seed: number): Measuring =>
  measuring(ownDraw, {
    settings: seed,
    column: DRAWS.holdout,
    reads: "text",
    appliesTo: (row) => row.modality === "text",
  })
