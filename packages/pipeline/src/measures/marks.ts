import { plainExchanges } from "@trajmill/dialects/plain/objects"
import { Dictionary } from "@trajmill/engine/collections"
import { spellConvention } from "@trajmill/model/geometry/convention"
import { cropBoxOf, markedCallsOf } from "@trajmill/model/geometry/marks"
import { isConventionRecord } from "@trajmill/model/geometry/records"
import { interfaceOf, knownOf, type Proofs } from "../geometry/original.ts"
import { labelColumn } from "../table/columns.ts"
import { type Measure, type Measuring, measuring } from "./measure.ts"

/** What a row's text says of one of its marks. */
export interface Surveyed {
  readonly interface: string
  readonly mayBeCrop: boolean
  /** As far as the row records it, or its dataset fixes it. */
  readonly convention?: string
}

/** The distinct marks of a row that has any. */
export const MARKS = labelColumn<ReadonlyArray<Surveyed>>("marks")

/** What crops have proved of the tools that a row called in its source. */
export const PROOFS = labelColumn<Proofs>("proofs")

/** Which rows are looked at: all, or only those in which a step has recorded a convention. */
type Among = "all" | "recording"

export const marks: Measure<Among, ReadonlyArray<Surveyed>> = {
  name: "conventions",
  version: 1,
  open:
    (among) =>
    ({ draft }) => {
      if (among === "recording" && !draft.spelling?.some(isConventionRecord)) return undefined
      const distinct = new Dictionary<Surveyed>()
      for (const call of markedCallsOf(plainExchanges(draft))) {
        for (const mark of call.marks) {
          const known = knownOf(draft.dialect, call, mark)
          distinct.shared({
            interface: interfaceOf(call, mark),
            mayBeCrop: cropBoxOf(call, mark) !== undefined,
            convention: known && spellConvention(known.convention),
          })
        }
      }
      return distinct.values.length > 0 ? distinct.values : undefined
    },
}

export const measureMarks = (among: Among): Measuring =>
  measuring(marks, {
    settings: among,
    column: MARKS,
    reads: "text",
    appliesTo: (row) => row.calls.length > 0 && (among === "all" || row.traits?.includes("conventions") === true),
  })
