import type { Draft } from "@trajmill/dialects/dialect"
import { plainExchanges } from "@trajmill/dialects/plain/objects"
import { fixedByDataset } from "@trajmill/dialects/registry/conventions"
import { keyOf } from "@trajmill/engine/digest"
import { rememberingEach } from "@trajmill/io/remembering"
import { type Convention, isInPixels, parseConvention } from "@trajmill/model/geometry/convention"
import { type ImageRule, type Subject, underRules } from "@trajmill/model/geometry/gallery"
import { type Mark, type MarkedCall, type Scene, scenesOf } from "@trajmill/model/geometry/marks"
import type { Proof } from "@trajmill/model/geometry/proof"
import { sideStartsOf } from "@trajmill/model/pairs"
import type { PlainTool } from "@trajmill/model/plain"
import type { Message, Part } from "@trajmill/model/trajectory"
import { callsOf } from "@trajmill/model/views"

/** By `interfaceOf`. Null says that no crop of the sample fitted any convention. */
export type Proofs = Readonly<Record<string, Proof | null>>

export type KnownBy = "record" | "dataset" | "crops"

export interface Known {
  readonly convention: Convention
  readonly by: KnownBy
}

const interfaceKey = rememberingEach((tool: PlainTool | undefined, names): string => {
  const [name, argument] = JSON.parse(names)
  return keyOf(name, tool, argument).slice(0, 16)
})

/** Names what a proof is for, within one source: a tool's name, its schema, and an argument. */
export const interfaceOf = ({ call, tool }: MarkedCall, { names }: Mark): string =>
  interfaceKey(tool, JSON.stringify([call.name, names[0]]))

/** What is known of a mark in a row as its source has it, and the rules by which its tool chooses an image. */
export function knownOf(
  dialect: string,
  call: MarkedCall,
  mark: Mark,
  proofs: Proofs = {},
): (Known & { readonly rules: ReadonlyArray<ImageRule> }) | undefined {
  const fixed = fixedByDataset(dialect, call, mark)
  const proof = proofs[interfaceOf(call, mark)]
  const rules = fixed?.rules ?? proof?.rules ?? []
  if (mark.recorded) return { convention: mark.recorded, by: "record", rules }
  if (fixed) return { convention: fixed.convention, by: "dataset", rules }
  return proof ? { convention: parseConvention(proof.convention) as Convention, by: "crops", rules } : undefined
}

type Conversation = Pick<Draft, "messages" | "media" | "spelling" | "tools">

const blankPart = (part: Part): Part =>
  part.type === "tool_call" ? { ...part, arguments: "{}", media: null } : { type: "text", text: "" }

/** It shows no image and names none, but its parts and calls keep their numbers. */
const blankMessage = (message: Message): Message => ({ ...message, parts: message.parts.map(blankPart) })

/** A scene for each of a row's calls. A call on a pair's rejected side cannot mean an image of the chosen side. */
export function scenesOfRow(row: Conversation): Scene[] {
  const scenes = scenesOf(plainExchanges(row))
  const starts = sideStartsOf(row)
  if (!starts) return scenes
  const { chosen, rejected } = starts
  const messages = row.messages.map((one, at) => (at >= chosen && at < rejected ? blankMessage(one) : one))
  const firstRejected = callsOf(row.messages.slice(0, rejected)).length
  return scenes.slice(0, firstRejected).concat(scenesOf(plainExchanges({ ...row, messages })).slice(firstRejected))
}

const numbersOf = ({ shapes }: Mark) => shapes.map(({ at }) => at).join(" ")
const sizesOf = ({ candidates }: Subject) => candidates.map(({ image }) => `${image.width} ${image.height}`)

/**
 * A row as its source has it. Conventions are known of those calls, and earlier steps may have renamed them since. So a
 * mark inherits from the one that had its numbers, and one whose numbers a script has changed inherits nothing.
 */
export class OriginalRow {
  private found: ReadonlyArray<Scene> | undefined

  constructor(
    private readonly row: Conversation & Pick<Draft, "dialect">,
    private readonly proofs: Proofs = {},
  ) {}

  get scenes(): ReadonlyArray<Scene> {
    this.found ??= scenesOfRow(this.row)
    return this.found
  }

  /** For one of its own marks. */
  knownOf(scene: Scene, mark: Mark): ReturnType<typeof knownOf> {
    return knownOf(this.row.dialect, scene, mark, this.proofs)
  }

  /** Whether other rows have shown that what this call's tool returns is no crop of its box. */
  returnsNoCrops({ number }: Scene): boolean {
    const old = this.scenes[number]
    return old?.marks.some((mark) => this.proofs[interfaceOf(old, mark)] === null) ?? false
  }

  /** For a mark of the row as it is now. */
  inheritedBy(scene: Scene, mark: Mark): Known | undefined {
    const numbers = numbersOf(mark)
    const twinsIn = (scenes: ReadonlyArray<Scene>) =>
      scenes.flatMap((old) =>
        old.marks.filter((one) => numbersOf(one) === numbers).map((one) => ({ old, known: this.knownOf(old, one) })),
      )
    const inPlace = twinsIn(this.scenes.slice(scene.number, scene.number + 1))
    const [twin, ...others] = inPlace.length > 0 ? inPlace : twinsIn(this.scenes)
    const spelled = (known?: Known) => JSON.stringify(known?.convention)
    if (!twin?.known || others.some(({ known }) => spelled(known) !== spelled(twin.known))) return undefined
    const sizes = sizesOf(scene.subject)
    const hasSameImage = sizesOf(twin.old.subject).every((size) => sizes.includes(size))
    return hasSameImage || !isInPixels(twin.known.convention) ? twin.known : undefined
  }

  /** The images that a call may mean, less those that the original rules out. `calls` is how many the row has now. */
  subjectOf({ subject, number, shown }: Scene, calls: number): Subject {
    const old = this.scenes[number]
    if (!old || this.scenes.length !== calls || old.shown !== shown) return subject
    const rules = old.marks.flatMap((mark) => this.knownOf(old, mark)?.rules ?? [])
    const { candidates: meant, isAmongThem } = underRules(old.subject, rules)
    const candidates = subject.candidates.filter(({ place }) => meant.some((one) => one.place === place))
    return isAmongThem && candidates.length > 0 ? { ...subject, candidates, isAmongThem } : subject
  }
}
