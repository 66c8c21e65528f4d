import { spellConvention } from "@trajmill/model/geometry/convention"
import { CircleCheck, CircleHelp, TriangleAlert } from "lucide-react"
import type { Basis, CheckedCall, Marking } from "../../src/api.ts"

const NOT_DRAWN = {
  scale: "Not drawn: the scale of the coordinates is not known.",
  order: "Not drawn: the schema words the box in an order that trajmill does not know, such as a centre and two sides.",
  image: "Not drawn: the image that it names is not known.",
}

const BASES: Readonly<Record<Basis, string>> = {
  record: "stated by the row",
  dataset: "stated by the dataset",
  crops: "proved by this tool's crops",
  schema: "only read from the schema's wording",
  "schema-scale": "only read from the schema's wording, which gives no order: x is taken to come first",
}

/** In which convention a call's shapes are drawn and how that is known, or why they are not. */
export function MarkingNote({ marking, flaw }: { marking: Marking; flaw: string | null }) {
  if ("unknown" in marking) return <p className="note basis">{NOT_DRAWN[marking.unknown]}</p>
  return (
    <p className="note basis">
      <code>{spellConvention(marking.scale)}</code>, {BASES[marking.basis]}.{" "}
      {flaw && (
        <span className="chip" data-tone="warning">
          a box {flaw}
        </span>
      )}
    </p>
  )
}

function wordsFor({ marking, crop }: CheckedCall) {
  if (!crop || crop.matches === null)
    return [undefined, CircleHelp, "This crop cannot tell whether its box gives it."] as const
  if (crop.matches) return ["good", CircleCheck, "The box gives this crop."] as const
  const others = crop.fits.join(", or as ")
  if (marking && "unknown" in marking && marking.unknown !== "image") {
    const words = others ? `The box gives this crop if read as ${others}.` : "No known convention gives this crop."
    return [undefined, CircleHelp, words] as const
  }
  return ["warning", TriangleAlert, `The box does not give this crop.${others && ` It would as ${others}.`}`] as const
}

/** `name` tells calls apart that share a result. */
export function CropVerdict({ checked, name }: { checked: CheckedCall; name?: string }) {
  const [tone, Icon, words] = wordsFor(checked)
  return (
    <p className="note verdict" data-tone={tone}>
      <Icon /> {name && `${name}: `}
      {words}
    </p>
  )
}
