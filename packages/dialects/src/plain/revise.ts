import { memberTexts } from "@trajmill/io/json/text"
import type { Problem } from "@trajmill/model/finding"
import { quote } from "@trajmill/model/finding"
import { conventionRecordsOf } from "@trajmill/model/geometry/records"
import type { Message } from "@trajmill/model/trajectory"
import { callsOf } from "@trajmill/model/views"
import { unreadTurnKeys } from "../conversation/turn-keys.ts"
import type { Draft } from "../dialect.ts"
import { restoreArguments } from "./calls.ts"
import { isUntouched, type Numbers } from "./equality.ts"
import type { Given } from "./given.ts"
import { type Meanings, meaningsOf } from "./meanings.ts"
import { type NamedDraft, printPlain, printTargets } from "./print.ts"
import { givenJson, readRow } from "./read.ts"
import { inCallOrder } from "./results.ts"
import { SourceTexts } from "./source-text.ts"
import { rowSpelling, withSpellings } from "./spelling.ts"
import { restoreTools } from "./tools.ts"

/** What a step may not move is kept as it was, with a warning. */
const keptLabels = (answer: Given, { id, source, split }: NamedDraft): Problem[] =>
  Object.entries({ id: `${source}/${id}`, source, split }).flatMap(([field, was]) => {
    const given = answer.at(field)
    if (given.isAbsent || given.value === was) return []
    const message = `A step cannot change "${field}", so it stays ${was ? JSON.stringify(was) : "unset"}.`
    return [{ code: "step-label-kept", message, field }]
  })

/** A plain message has no place for its turn's unknown keys, so one that a step changes loses them. */
function lostTurnKeys(before: ReadonlyArray<Message>, after: ReadonlyArray<Message>): Problem[] {
  const withKeys = before.filter(({ spelling }) => spelling?.some(({ extra }) => extra !== null))
  if (withKeys.length === 0) return []
  const kept = new Set(after.map(({ spelling }) => spelling))
  const keys = unreadTurnKeys(withKeys.filter(({ spelling }) => !kept.has(spelling)))
  if (keys.length === 0) return []
  const message = `A turn that was changed or removed had ${quote(keys.join(", "))}.`
  return [{ code: "step-keys-lost", message, field: "messages" }]
}

const sameList = <A>(a: ReadonlyArray<A>, b: ReadonlyArray<A>) =>
  a.length === b.length && a.every((item, at) => item === b[at])

/** What a step has made of a row. If `changed` is false, `row` is the one that it was given. */
export interface Revision {
  readonly row: NamedDraft
  readonly changed: boolean
  readonly problems: ReadonlyArray<Problem>
}

/** `read` is the plain row that a step gave back. All that it has left as it was keeps its source's spelling. */
export function revisionOf(before: NamedDraft, read: Draft): Revision {
  const { kind, domain, licence, tools, messages, media, targets, extra } = read
  const ordered = inCallOrder(before.messages)
  let known: Meanings | undefined
  const meanings = (): Meanings => {
    known ??= meaningsOf({ messages: ordered, media: before.media, spelling: before.spelling }, read)
    return known
  }
  const spelling = rowSpelling(before, read)
  const isSame =
    messages.length === ordered.length &&
    sameList(
      [kind, domain, licence, tools, extra],
      [before.kind, before.domain, before.licence, before.tools, before.extra],
    ) &&
    messages.every(({ calls }, at) => sameList(calls ?? [], ordered[at]?.calls ?? [])) &&
    (spelling ?? []).every((entry) => before.spelling?.includes(entry)) &&
    conventionRecordsOf(before).size === conventionRecordsOf({ spelling }).size &&
    printTargets(targets) === printTargets(before.targets) &&
    sameList(meanings().before, meanings().after)
  if (isSame) return { row: before, changed: false, problems: [] }

  const row: NamedDraft = {
    ...before,
    kind,
    domain,
    licence,
    tools,
    messages: ordered.some(({ spelling }) => spelling) ? withSpellings(ordered, messages, meanings()) : messages,
    media,
    targets,
    spelling,
    extra,
  }
  return { row, changed: true, problems: lostTurnKeys(before.messages, row.messages) }
}

/** The JSON texts of a row, from which a step may have moved values to any place. */
export function sourceTextsOf({ messages, extra, targets }: Draft, numbers: Numbers): SourceTexts {
  const texts = callsOf(inCallOrder(messages)).map((call) => call.arguments)
  for (const text of [extra, targets?.extra]) if (typeof text === "string") texts.push(text)
  return new SourceTexts(texts, numbers)
}

/**
 * The row that a script's answer makes of `before`, which the script got as `printed`. Each JSON value that
 * came back equal keeps its source text. In the answer, `{"$bytes": N}` stands for one of `blobs`. Throws `BadRow`.
 */
export function revise(
  before: NamedDraft,
  answerJson: string,
  numbers: Numbers,
  blobs: ReadonlyArray<Uint8Array>,
  printed = printPlain(before),
): Revision {
  const answer = givenJson(answerJson, blobs).object()
  if (isUntouched(printed, answerJson, numbers, answer.value)) return { row: before, changed: false, problems: [] }
  const labelWarnings = keptLabels(answer, before)
  const read = readRow(answer, before)

  const texts = sourceTextsOf(before, numbers)
  const restoreExtra = (source: string | null, given: string | null, field: string): string | null => {
    if (given !== null) return texts.restore(source ?? undefined, given, field)
    return source !== null && memberTexts(source).size === 0 ? source : null
  }
  const revision = revisionOf(before, {
    ...read,
    tools: restoreTools(before.tools, read.tools, numbers),
    extra: restoreExtra(before.extra, read.extra, "extra"),
    targets: read.targets && {
      ...read.targets,
      extra: restoreExtra(before.targets?.extra ?? null, read.targets.extra, "targets.extra"),
    },
    messages: restoreArguments(inCallOrder(before.messages), read.messages, texts, numbers),
  })
  return { ...revision, problems: [...labelWarnings, ...revision.problems] }
}
