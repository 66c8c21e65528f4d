import type { ChatSyntax } from "@trajmill/model/families/family"
import { partMask } from "@trajmill/model/masks"
import type { Conversation, Media, Message, Part, ToolCall } from "@trajmill/model/trajectory"
import { videoAt } from "@trajmill/model/views"
import { countTags } from "../conversation/slots.ts"
import { hasWeights, weightOf } from "../conversation/turn-keys.ts"
import type { TrainerContext } from "./changes.ts"
import { chatOf } from "./model.ts"
import { withoutModelTokens } from "./model-tokens.ts"

// A conversation in the shape that all trainers share: prose and then calls, and the results of those calls together.

export interface ShownImage {
  readonly kind: "image"
  readonly item: Media
}
export interface ShownVideo {
  readonly kind: "video"
  readonly file: Media | undefined
  readonly frames: ReadonlyArray<Media>
}
export type Shown = ShownImage | ShownVideo

/** Text and media in order. No string is empty, and no two are neighbours. */
export type Content = ReadonlyArray<string | Shown>

/** What a part of a turn adds to the loss. */
export interface Loss {
  /** Out of the loss, though its turn is not. */
  readonly masked: boolean
  readonly weight?: number
}

export interface Call extends Pick<ToolCall, "name" | "arguments" | "call_id">, Loss {
  /** Its place among all the calls of the conversation, from 0. */
  readonly index: number
  /** What the `<image>` tags in its arguments stand for, if they are slots. */
  readonly images: ReadonlyArray<ShownImage>
}

export interface Result {
  readonly content: Content
  readonly calls: ReadonlyArray<Call>
}

export interface AssistantTurn {
  readonly role: "assistant"
  /** Reasoning, in its tags, and text. */
  readonly content: Content
  readonly calls: ReadonlyArray<Call>
  readonly masked: boolean
  readonly hasReasoning: boolean
  /** The content again, cut where its loss changes. Absent if no part of the row has a loss of its own. */
  readonly stretches?: ReadonlyArray<Loss & { readonly content: Content }>
}

export type Turn =
  | { readonly role: "user"; readonly content: Content }
  | AssistantTurn
  | { readonly role: "tool"; readonly results: ReadonlyArray<Result> }

export interface Dialogue {
  readonly system: Content | undefined
  readonly tools: string | null
  readonly turns: ReadonlyArray<Turn>
}

export const isShown = (piece: string | Shown): piece is Shown => typeof piece !== "string"

export function joined(pieces: ReadonlyArray<string | Shown>): Content {
  const content: (string | Shown)[] = []
  for (const piece of pieces) {
    const last = content.at(-1)
    if (typeof piece === "string" && typeof last === "string") content[content.length - 1] = last + piece
    else if (piece !== "") content.push(piece)
  }
  return content
}

function trimmed(content: Content): Content {
  const trim = (piece: string, at: number): string => {
    const rest = at === 0 ? piece.trimStart() : piece
    return at === content.length - 1 ? rest.trimEnd() : rest
  }
  return joined(content.map((piece, at) => (isShown(piece) ? piece : trim(piece, at))))
}

/** Of the parts from `start` to `end`. */
function contentOf(
  parts: ReadonlyArray<Part>,
  media: ReadonlyArray<Media>,
  { reasoning }: ChatSyntax,
  start = 0,
  end = parts.length,
): Content {
  const first = parts.findIndex((part) => part.type === "reasoning")
  const last = parts.findLastIndex((part) => part.type === "reasoning")
  const pieceOf = (part: Part): string | Shown => {
    if (part.type === "image") return { kind: "image", item: media[part.media] as Media }
    if (part.type === "video") return { kind: "video", ...videoAt(media, part.media) }
    return "text" in part ? part.text : ""
  }
  const pieces: (string | Shown)[] = []
  for (let at = start; at < end; at++) {
    if (at === first) pieces.push(reasoning.open)
    pieces.push(pieceOf(parts[at] as Part))
    if (at === last) pieces.push(reasoning.close + (at < parts.length - 1 ? reasoning.gap : ""))
  }
  return joined(pieces)
}

/** The white space that the model's template has between a turn's prose and its first call. */
export function gapBeforeCalls({ content, calls }: AssistantTurn, chat: ChatSyntax): string {
  const last = content.at(-1)
  if (last === undefined || calls.length === 0) return ""
  if (isShown(last)) return chat.calls.gap
  if (last.endsWith(chat.reasoning.close)) return chat.reasoning.gap
  return last.endsWith("\n") ? "" : chat.calls.gap
}

/** The parts of a message that are not calls, with a line break where a call stood between two texts. */
function proseOf({ parts }: Message, onMoved: () => void): ReadonlyArray<Part> {
  const firstCall = parts.findIndex((part) => part.type === "tool_call")
  if (firstCall === -1) return parts
  const prose: Part[] = []
  for (const [at, part] of parts.entries()) {
    if (part.type === "tool_call") continue
    if (at > firstCall) onMoved()
    if (parts[at - 1]?.type === "tool_call" && prose.at(-1)?.type === "text") prose.push({ type: "text", text: "\n" })
    prose.push(part)
  }
  return prose
}

/** The loss of each part of a message that is not media. */
export function lossesOf({ parts, spelling }: Message, isMasked: (place: number) => boolean): Map<Part, Loss> {
  const weights = (spelling ?? []).flatMap((turn) => Array(turn.gaps.length - 1).fill(weightOf(turn)))
  const losses = parts.map((part, place) => [part, { masked: isMasked(place), weight: weights[place] }] as const)
  return new Map(losses.filter(([{ type }]) => type !== "image" && type !== "video"))
}

function stretchesOf(
  prose: ReadonlyArray<Part>,
  losses: Map<Part, Loss>,
  media: ReadonlyArray<Media>,
  chat: ChatSyntax,
) {
  const starts: (Loss & { start: number })[] = []
  for (const [at, part] of prose.entries()) {
    const loss = losses.get(part)
    const last = starts.at(-1)
    if (loss && (loss.masked !== last?.masked || loss.weight !== last.weight))
      starts.push({ ...loss, start: last ? at : 0 })
  }
  if (starts.length === 0) return undefined
  return starts.map(({ start, ...loss }, at) => ({
    ...loss,
    content: contentOf(prose, media, chat, start, starts[at + 1]?.start),
  }))
}

/** `masks` are the row's masks on single parts. */
export function dialogueOf(conversation: Conversation, context: TrainerContext, masks: ReadonlySet<string>): Dialogue {
  const { changed } = context
  const chat = chatOf(context.settings)
  const { tools, messages, media } = withoutModelTokens(conversation, context)
  const calls: Call[] = []
  const callOf = ({ name, arguments: given, call_id, media: first }: ToolCall, loss?: Loss): Call => {
    const items = first === null ? [] : media.slice(first, first + countTags(given, "<image>"))
    const images = items.map((item) => ({ kind: "image", item }) as const)
    const call = {
      name,
      arguments: given,
      call_id,
      index: calls.length,
      images,
      masked: loss?.masked ?? false,
      weight: loss?.weight,
    }
    calls.push(call)
    return call
  }
  const hasOwnLosses = masks.size > 0 || hasWeights(messages)
  const turns: Turn[] = []
  let system: Content | undefined
  let results: Result[] = []
  const placeOf = (result: Result | undefined) => result?.calls[0]?.index ?? -1

  for (const [at, message] of messages.entries()) {
    const moved = () => changed("text-moved", `Text that follows a call in message ${at + 1} goes before the calls.`)
    const prose = proseOf(message, moved)
    const whole = contentOf(prose, media, chat)
    const content = chat.trims?.includes(message.role) ? trimmed(whole) : whole
    if (message.role === "system") system = content
    else if (message.role === "user") turns.push({ role: "user", content })
    else if (message.role === "assistant") {
      const losses = hasOwnLosses ? lossesOf(message, (place) => masks.has(partMask(at, place))) : undefined
      const own: Call[] = []
      for (const part of message.parts) if (part.type === "tool_call") own.push(callOf(part, losses?.get(part)))
      const stretches = losses && stretchesOf(prose, losses, media, chat)
      const hasReasoning = prose.some(({ type }) => type === "reasoning")
      turns.push({ role: "assistant", content, calls: own, masked: message.loss === false, hasReasoning, stretches })
    } else {
      results.push({
        content,
        calls: (message.calls ?? []).map((index) => calls[index]).filter((call) => call !== undefined),
      })
      if (messages[at + 1]?.role === "tool") continue
      // Templates pair results with calls by position.
      const ordered = results.toSorted((a, b) => placeOf(a) - placeOf(b))
      if (ordered.some((result, place) => result !== results[place]))
        changed("results-reordered", `The results that end at message ${at + 1} take the order of their calls.`)
      turns.push({ role: "tool", results: ordered })
      results = []
    }
  }
  return { system, tools: tools !== null && /^\s*\[\s*\]\s*$/.test(tools) ? null : tools, turns }
}

/** Everything that is shown, in the order in which a trainer meets it. */
export function shownIn({ system = [], turns }: Pick<Dialogue, "turns"> & Partial<Dialogue>): Shown[] {
  const shown: Shown[] = []
  const take = (content: Content) => {
    for (const piece of content) if (isShown(piece)) shown.push(piece)
  }
  take(system)
  for (const turn of turns) {
    if (turn.role === "tool") for (const result of turn.results) take(result.content)
    else take(turn.content)
    if (turn.role === "assistant") for (const call of turn.calls) take(call.images)
  }
  return shown
}

export const imagesIn = (dialogue: Dialogue): Media[] =>
  shownIn(dialogue)
    .filter((shown) => shown.kind === "image")
    .map(({ item }) => item)

export const videosIn = (dialogue: Dialogue): ShownVideo[] =>
  shownIn(dialogue).filter((shown) => shown.kind === "video")
