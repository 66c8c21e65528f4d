import { parseIfJson } from "@trajmill/io/json/values"
import type { SourceRecord } from "@trajmill/io/records/container"
import { BadRow } from "@trajmill/model/finding"
import { NO_TARGETS, UNSPECIFIED_DOMAIN } from "@trajmill/model/trajectory"
import { LABEL_IS_OTHER } from "../conversation/labels.ts"
import { unanswered } from "../conversation/rules.ts"
import type { Style } from "../conversation/spelling.ts"
import { withCallsInText } from "../conversation/text-calls.ts"
import type { Turn } from "../conversation/turn.ts"
import { refuseTooMuchMedia, unify } from "../conversation/unify.ts"
import type { Draft, FiledRecord } from "../dialect.ts"
import { idOf } from "../fields.ts"
import type { Mapping } from "../mapping.ts"
import { answerOf, truthOf } from "./answers.ts"
import { checkRowBounds } from "./clips.ts"
import { extraWith, lostItsAnswer, withoutGreeting } from "./episode-ends.ts"
import { holdsTurns, isAsked, QUESTION_KEYS, questionTurns, RESPONSE_KEYS, TURNS_KEYS, withResponse } from "./flat.ts"
import { checkInlineResults } from "./inline-results.ts"
import { logUnder } from "./logs.ts"
import { mediaListsOf } from "./media.ts"
import { checkUnreadPrompt } from "./nested-prompts.ts"
import { readPair } from "./pairs.ts"
import { withoutRepeats, withPlaceholders, withUntagged } from "./placing.ts"
import { historyBefore, withHistory, withOneSystem, withSystem } from "./preamble.ts"
import { checkContext, checkQuestion } from "./question-context.ts"
import { withRawRepliesRead } from "./raw-replies.ts"
import { withReferences } from "./references.ts"
import type { Member } from "./row-reading.ts"
import { RowReading } from "./row-reading.ts"
import { isRendered, type Rollout, readRollout } from "./template.ts"
import { checkUnreadTools, toolsOf, withToolsTaken } from "./tool-keys.ts"
import { areParallelLists, hasText, turnsOf } from "./turns.ts"
import { checkUnshownMedia } from "./unshown-media.ts"

// One decoder serves every general dialect, since a file's first rows often cannot tell them apart.
// In what runs for every row, no object begins with a spread. V8 gives each such object a hidden class of its own,
// which slows down all code that reads it.

/** A list of turns, parallel lists, or either as JSON in a string. */
export function turnsIn(value: unknown): ReadonlyArray<unknown> | undefined {
  const parsed = typeof value === "string" && /^\s*\[\s*\{/.test(value) ? parseIfJson(value) : value
  if (areParallelLists(parsed)) return [Object.fromEntries(Object.entries(parsed).map(([key, list]) => [key, list[0]]))]
  if (!Array.isArray(parsed) || (typeof value === "string" && !holdsTurns(parsed))) return undefined
  return parsed
}

/** Arrow's JSON type holds each turn as text. */
const areTurns = (value: unknown) =>
  Array.isArray(value) ? typeof value[0] !== "string" || value[0].trimStart()[0] === "{" : turnsIn(value) !== undefined

/**
 * Gives turns their calls, results and media. With `opensFirst`, media that has no slot opens the first of several
 * questions. Throws `BadRow`.
 */
export function conversationIn(
  row: RowReading,
  given: ReadonlyArray<Turn>,
  tools: string | null,
  style: Style,
  opensFirst = false,
) {
  const { inline, mapping } = row
  const lists = mediaListsOf(row)
  const images = withReferences(row, "image", { turns: given, listed: lists.image })
  const videos = withReferences(row, "video", { turns: images.turns, listed: lists.video })
  const marked = mapping.placeholder
    ? withPlaceholders(videos.turns, [mapping.placeholder].flat(), lists)
    : videos.turns
  const image = withoutRepeats(marked, "image", images.listed, inline)
  const video = withoutRepeats(marked, "video", videos.listed, inline)
  refuseTooMuchMedia(image.length + video.length)
  const withVideos = withUntagged(withCallsInText(marked, tools), "video", video.length, opensFirst)
  return unify(withUntagged(withVideos, "image", image.length, opensFirst), { image, video, inline }, style)
}

/** The turns that a question holds, if it is a whole rendered prompt. */
function rolloutIn(row: RowReading, asked: ReadonlyArray<Turn>, response: Member | undefined): Rollout | undefined {
  const prompt = asked.length === 1 ? asked[0]?.content : undefined
  if (typeof prompt !== "string" || !isRendered(prompt) || row.accepts("template-in-text")) return undefined
  if (response && typeof response.value !== "string") return undefined
  const rollout = readRollout(prompt, response?.value as string | undefined)
  if (!rollout) return undefined
  row.note("a rendered template", rollout.isStripped ? "turns, without any images" : "turns")
  return { turns: withToolsTaken(row, rollout.turns), isStripped: rollout.isStripped }
}

/** Where a file holds its turns as JSON in a string, as a sheet does, the reply's turns are in one too. */
function savedLike(list: Member | undefined, response: Member | undefined): Member | undefined {
  const turns = typeof list?.value === "string" && typeof response?.value === "string" && turnsIn(response.value)
  return response && turns ? { ...response, value: turns } : response
}

interface RowTurns {
  readonly turns: ReadonlyArray<Turn>
  /** Of their list, if the row has one. */
  readonly key?: string
  /** The model's turns have a key of their own, so the row is no task. */
  readonly hasResponse: boolean
  readonly rollout?: Rollout
}

function turnsOfRow(row: RowReading, isVerbatim: boolean): RowTurns {
  const { mapping, values } = row
  const list = mapping.question && !mapping.messages ? undefined : row.take("messages", TURNS_KEYS, areTurns)
  if (list && !areTurns(list.value) && !holdsTurns(list.value))
    throw new BadRow("row-shape", `The row has no list of turns under "${list.path}".`, list.path)
  // Turns list their own media in the order in which they are read.
  const history = historyBefore(row, list ?? row.find("question", QUESTION_KEYS, isAsked), list !== undefined)
  const asked = list ? turnsOf(row, list) : []
  if (!list || mapping.question) asked.push(...questionTurns(row))
  // Beside a whole conversation or a reward, such a key is what some model once answered.
  const usual = !list
    ? RESPONSE_KEYS
    : list.key !== "prompt"
      ? []
      : values.reward_model
        ? ["completion"]
        : RESPONSE_KEYS
  const response = savedLike(list, row.take("response", mapping.answer === undefined ? usual : []))
  if (!response && mapping.response && mapping.answer === undefined)
    throw new BadRow("row-shape", `The row has nothing under "${mapping.response}".`, mapping.response)
  const rollout = list ? undefined : rolloutIn(row, asked, response)
  const own = rollout?.turns ?? (response ? withResponse(row, asked, response, isVerbatim) : asked)
  const turns = withRawRepliesRead(row, withOneSystem(withSystem(row, withHistory(history, own))))
  return { turns, key: list?.key, hasResponse: response !== undefined, rollout }
}

const textOfMember = (member: Member | undefined) => member?.owner.text(member.key) ?? null

function idIn(row: RowReading, record: SourceRecord): string | null {
  if (row.mapping.id !== undefined) return textOfMember(row.take("id", [])) || null
  const id = idOf(record)
  if (id !== null) row.pass("id")
  return id
}

/** In FineVision and The Cauldron, all the exchanges under this key are about the row's images. */
const QUESTIONS_ON_IMAGES = "texts"

const rowDecoder =
  (dialect: string, style: Style) =>
  (record: FiledRecord, mapping?: Mapping): Draft => {
    const log = logUnder(record.value, mapping)
    const row = new RowReading(record, log?.mapping ?? mapping)
    const isVerbatim = log?.isVerbatim ?? false
    if (log?.gap) row.objectTo("prompt-incomplete", log.gap.problem, log.gap.field)
    const { turns: written, key, hasResponse, rollout } = turnsOfRow(row, isVerbatim)
    const { turns, opening } = withoutGreeting(row, written)
    const tools = toolsOf(row, turns)
    const id = idIn(row, record)
    const domain = textOfMember(row.take("domain", ["domain"], hasText)) || UNSPECIFIED_DOMAIN
    const { messages, media, masks } = conversationIn(row, turns, tools, style, key === QUESTIONS_ON_IMAGES)

    const isAnswered = messages.at(-1)?.role === "assistant"
    const isPrompt = !hasResponse && (key === "prompt" || (log?.isRequest === true && !isAnswered))
    if (isPrompt && isAnswered)
      throw new BadRow("turn-order", "The prompt ends on the assistant, so there is nothing to answer.", "prompt")
    const endsOnUser = isPrompt || (!hasResponse && messages.at(-1)?.role === "user")
    const answer = endsOnUser || row.mapping.answer ? answerOf(row, key) : rollout ? truthOf(row) : null
    // A prompt for RL ends on the user. So does a conversation that lost its answer, but that has nothing to judge by.
    const isUnanswered = key !== "conversations" && !messages.some(({ role }) => role === "assistant")
    const isTask = endsOnUser && (isPrompt || isUnanswered || answer !== null || row.mapping.answer !== undefined)
    if (endsOnUser && !isTask && lostItsAnswer(row, messages)) throw unanswered()
    const others = extraWith(row, opening)
    if (row.mapping.label === null) masks.push(LABEL_IS_OTHER)
    const draft: Draft = {
      id,
      kind: isTask ? "task" : "trajectory",
      domain,
      licence: null,
      tools,
      messages,
      media,
      targets:
        isTask || answer !== null ? Object.assign({}, NO_TARGETS, { answer, extra: isTask ? others : null }) : null,
      dialect,
      spelling: masks.length > 0 ? masks : null,
      extra: isTask ? null : others,
      problems: row.problems,
      takenKeys: row.takenKeys,
    }
    checkQuestion(row, draft)
    if (!rollout && !isVerbatim) checkContext(row, draft, key === undefined)
    checkUnreadTools(row, draft)
    checkUnreadPrompt(row, draft)
    checkUnshownMedia(row, draft, rollout?.isStripped ?? false)
    if (media.some(({ kind }) => kind === "video")) checkRowBounds(row)
    checkInlineResults(row, draft)
    return draft
  }

export function chatDecoder(dialect: string, style: Style): (record: FiledRecord, mapping?: Mapping) => Draft {
  const decode = rowDecoder(dialect, style)
  return (record, mapping) => readPair(record, mapping, decode) ?? decode(record, mapping)
}
