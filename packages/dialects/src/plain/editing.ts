import { inspectValue } from "@trajmill/io/json/values"
import { cutAtSides, sideStartsOf } from "@trajmill/model/pairs"
import {
  type Json,
  type JsonObject,
  PLAIN_VERSION,
  type PlainCall,
  type PlainMessage,
  type PlainRow,
  type PlainTargets,
} from "@trajmill/model/plain"
import type { Targets } from "@trajmill/model/trajectory"
import { callsOf } from "@trajmill/model/views"
import { areSame, copyMessage, isSameMessage } from "./copies.ts"
import { asRowFault, Given } from "./given.ts"
import { frozen, plainMessages } from "./objects.ts"
import type { NamedDraft } from "./print.ts"
import { readRow } from "./read.ts"
import { inCallOrder } from "./results.ts"
import { type Revision, revisionOf, sourceTextsOf } from "./revise.ts"
import { everyMessageOf } from "./sides.ts"
import { ToolList } from "./tool-lists.ts"

const NO_KEYS: JsonObject = frozen({})

function callsIn(messages: ReadonlyArray<PlainMessage>): PlainCall[] {
  const calls: PlainCall[] = []
  for (const { content } of messages) for (const part of content) if (part.type === "tool_call") calls.push(part)
  return calls
}

/**
 * A row while our own steps change it, one after another. It becomes a plain row once and a draft again once, and is
 * never JSON text as a whole.
 */
export class EditedRow {
  private row: PlainRow
  private tools: ToolList
  /** The text of the row's JSON values, such as a call's arguments. */
  private readonly texts = new Map<Json, string>()
  /** The calls of the copy that is out, and the arguments that each had in it. */
  private lent = new Map<PlainCall, Json>()

  constructor(private readonly draft: NamedDraft) {
    const messages = plainMessages(draft)
    const written = callsOf(inCallOrder(draft.messages))
    for (const [at, call] of callsIn(messages).entries()) this.texts.set(call.arguments, written[at]?.arguments ?? "")
    this.tools = ToolList.of(draft.tools)
    const starts = sideStartsOf(draft)
    this.row = {
      plain: PLAIN_VERSION,
      id: `${draft.source}/${draft.id}`,
      kind: draft.kind,
      source: draft.source,
      domain: draft.domain,
      licence: draft.licence,
      split: draft.split ?? undefined,
      tools: this.tools.tools,
      messages,
      targets: draft.targets && this.openTargets(draft.targets),
      extra: this.openExtra(draft.extra),
    }
    if (starts) Object.assign(this.row, cutAtSides(messages, starts))
  }

  private openExtra(text: string | null): JsonObject {
    if (text === null) return NO_KEYS
    const extra: JsonObject = frozen(JSON.parse(text))
    this.texts.set(extra, text)
    return extra
  }

  private openTargets({ extra, ...targets }: Targets): PlainTargets {
    return frozen({ ...structuredClone(targets), extra: this.openExtra(extra) } as PlainTargets)
  }

  /** The row for one step. It may write to the row, its messages and their parts, and must replace any other value. */
  copy(): PlainRow {
    const { messages, chosen, rejected } = this.row
    const copy = { ...this.row, messages: messages.map(copyMessage) }
    if (chosen && rejected)
      Object.assign(copy, { chosen: chosen.map(copyMessage), rejected: rejected.map(copyMessage) })
    this.lent = new Map()
    for (const call of callsIn(everyMessageOf(copy))) this.lent.set(call, call.arguments)
    return copy
  }

  /** Takes what the step has made of the last copy, and says whether that differs. Throws `BadRow`. */
  accept(given: PlainRow): boolean {
    const { row } = this
    for (const call of callsIn(everyMessageOf(given)))
      call.arguments = this.settle(this.lent.get(call), call.arguments, "arguments")
    given.extra = this.settle(row.extra, given.extra, "extra")
    if (given.targets && given.targets !== row.targets) {
      const extra = this.settle(row.targets?.extra ?? NO_KEYS, given.targets.extra, "targets.extra")
      given.targets = frozen({ ...given.targets, extra })
    }
    const tools = this.tools.revisedTo(given.tools)
    const isSame =
      tools === this.tools &&
      given.kind === row.kind &&
      given.domain === row.domain &&
      given.licence === row.licence &&
      given.extra === row.extra &&
      (given.targets === row.targets || JSON.stringify(given.targets) === JSON.stringify(row.targets)) &&
      areSame(everyMessageOf(row), everyMessageOf(given), isSameMessage)
    if (isSame) return false
    given.tools = tools.tools
    this.tools = tools
    this.row = given
    return true
  }

  /** Gives the old value if the new one equals it. Else the new one gets a text, in which what stayed is as it was. */
  private settle<A extends Json>(old: Json | undefined, given: A, field: string): A {
    if (given === old) return given
    const source = old === NO_KEYS ? "{}" : old === undefined ? undefined : this.texts.get(old)
    asRowFault(() => inspectValue(given))
    const texts = sourceTextsOf(this.draft, "doubles")
    const text = texts.restore(old === NO_KEYS ? undefined : source, JSON.stringify(given), field)
    if (text === source) return old as A
    this.texts.set(frozen(given), text)
    return given
  }

  /** False if reading the row would drop a part, so that a further step must not see it as it is. */
  get isTidy(): boolean {
    return everyMessageOf(this.row).every(({ content }) =>
      content.every((part) => part.type !== "text" || part.text !== ""),
    )
  }

  /** Throws `BadRow`. */
  finish(): Revision {
    const { draft, row, tools, texts } = this
    asRowFault(() => inspectTexts(row))
    const written = (value: unknown): string =>
      value === tools.tools ? (tools.text as string) : (texts.get(value as Json) ?? JSON.stringify(value))
    const read = readRow(new Given(row, { written }), draft)
    // An empty object or list is read as none, and its source may have had it.
    const extraOf = (value: JsonObject | undefined): string | null => (value && texts.get(value)) ?? null
    return revisionOf(draft, {
      ...read,
      tools: tools.text,
      extra: extraOf(row.extra),
      targets: read.targets && { ...read.targets, extra: extraOf(row.targets?.extra) },
    })
  }
}

/** A pattern can cut a character in two, or make a text grow past the limit. Throws `Damage`. */
function inspectTexts(row: PlainRow): void {
  const texts = [row.targets?.answer]
  for (const { content } of everyMessageOf(row)) for (const part of content) if ("text" in part) texts.push(part.text)
  inspectValue(texts)
}
