import { isObject } from "@trajmill/io/json/values"
import type { Message } from "@trajmill/model/trajectory"
import { foreignPlaceholderIn, isMediaText, MAY_NAME_MEDIA } from "../conversation/suspicions.ts"
import type { Draft } from "../dialect.ts"
import type { RowReading } from "./row-reading.ts"

// A row that is about a picture and shows none teaches the model to make up what it sees.

/** These are also markup of HTML and of forums. */
const AMBIGUOUS_TAG = /^(?:<(?:IMG|IMAGE|VIDEO)>|\[IMG\])$/
/** A trainer's own tag, where an element of a web page would not stand. verifiers saves an image as `[image]`. */
const LONE_TAG = /^(<image>|<video>(?=\n))|\n(<image>|<video>)$|(?:^|\n)\[image\](?=\n|$)/
const SPEAKS_OF_MEDIA =
  /\b(?:this|these|the|given|provided|attached|following) (?:image|picture|photo|figure|chart|diagram|screenshot|video)s?\b|图片|图中|图像|视频/i

const textsOf = (messages: ReadonlyArray<Message>): string[] =>
  messages.flatMap(({ parts }) =>
    parts.flatMap((part) => ("text" in part ? part.text : part.type === "tool_call" ? part.arguments : [])),
  )

function placeholderIn(messages: ReadonlyArray<Message>): string | undefined {
  for (const { role, parts } of messages) {
    for (const part of role === "user" || role === "tool" ? parts : []) {
      if (part.type !== "text" || !/<|\[image]/.test(part.text)) continue
      const tag = foreignPlaceholderIn(part.text) ?? LONE_TAG.exec(part.text)?.[0].trim()
      if (tag && !AMBIGUOUS_TAG.test(tag)) return tag
    }
  }
  return undefined
}

/** The path to the first value that is media, or a list or a record of it, as a mapping would name it. */
function pathToMedia(value: unknown, isMedia: (text: string) => boolean): string[] | undefined {
  if (typeof value === "string") return isMedia(value) ? [] : undefined
  if (!isObject(value) && !Array.isArray(value)) return undefined
  for (const [key, member] of Object.entries(value)) {
    const rest = pathToMedia(member, isMedia)
    if (rest) return rest.length === 0 && (Array.isArray(value) || key === "bytes") ? [] : [key, ...rest]
  }
  return undefined
}

function unshownKeyIn(extra: string | null | undefined, { messages, targets }: Draft): string | undefined {
  if (!extra || !MAY_NAME_MEDIA.test(extra)) return undefined
  // A file that the turns speak of by name, as in a coding task, need not be one that the model sees.
  const said = [...textsOf(messages), targets?.answer].join("\n")
  const isUnshown = (text: string) => isMediaText(text) && !said.includes(text.slice(text.lastIndexOf("/") + 1))
  return pathToMedia(JSON.parse(extra), isUnshown)?.join(".")
}

function unshownKeyOfTurns(draft: Draft): string | undefined {
  for (const { role, spelling } of draft.messages) {
    for (const { extra } of role === "assistant" ? [] : (spelling ?? [])) {
      const key = unshownKeyIn(extra, draft)
      if (key) return key
    }
  }
  return undefined
}

const hasLostMedia = ({ messages }: Draft): boolean =>
  messages.some(({ role, parts }) => role === "tool" && parts.length === 0) ||
  textsOf(messages).some((text) => SPEAKS_OF_MEDIA.test(text))

/** What shows that the row had media, with the remedy. */
function signOfMedia(draft: Draft, isStripped: boolean): string | undefined {
  const key = unshownKeyIn(draft.extra ?? draft.targets?.extra, draft)
  if (key) return `"${key}" has one.`
  const turnKey = unshownKeyOfTurns(draft)
  if (turnKey) return `a turn's "${turnKey}" has one. A --read script can make a part of it.`
  const tag = placeholderIn(draft.messages)
  if (tag) return `a turn has ${tag}.`
  if (!isStripped || !hasLostMedia(draft)) return undefined
  return 'the rollout speaks of one or has an empty result, and a dump without special tokens loses them. List them under "images" in the row, with an <image> where each stood.'
}

/** Objects to a row that shows no media, and has signs of some. `isStripped` is for a rollout without special tokens. */
export function checkUnshownMedia(row: RowReading, draft: Draft, isStripped: boolean): void {
  const sign = draft.media.length === 0 && row.mapping.images !== null && signOfMedia(draft, isStripped)
  if (sign) row.objectTo("media-unshown", `The model is shown no image or video, but ${sign}`, "images")
}
