import { type Convention, parseConvention, spellConvention } from "@trajmill/model/geometry/convention"
import { cropBoxOf, type Scene } from "@trajmill/model/geometry/marks"
import type { Json, JsonObject, PlainImage, PlainMessage, PlainRow, PlainText } from "@trajmill/model/plain"
import { argumentsOf, imagesOf, isJsonObject, setArguments } from "@trajmill/model/plain-calls"
import { referencesIn } from "./references.ts"

// The texts of a row in which coordinates can stand, beside the marks of its calls.

export interface Passage {
  /** `code` is any text in a call's arguments, and `column` is a value that the trainer or its reward reads. */
  readonly kind: "question" | "answer" | "reasoning" | "result" | "code" | "column"
  /** What `from` calls it: its kind, `TOOL.ARGUMENT` or `extra.KEY`. */
  readonly place: string
  /** The place of its message. What the judge has comes after the last. */
  readonly message: number
  readonly text: string
  /** Of a result: the tools that gave it. */
  readonly tools?: ReadonlyArray<string>
  readonly recorded?: Convention
  /** The images on which its coordinates would lie, unless the recipe says otherwise. */
  likelyImages(): ReadonlyArray<PlainImage>
  /** All that the row has shown by then. */
  shownImages(): ReadonlyArray<PlainImage>
  /** With a convention, it also records that, where the row has a place for it. */
  write(text: string, convention?: Convention): void
}

const isText = (part: PlainMessage["content"][number]): part is PlainText => "text" in part

/** The part that records the convention of the judge's answer. */
export const targetRecordHolder = (messages: ReadonlyArray<PlainMessage>): PlainText | undefined =>
  messages.find(({ role }) => role === "user")?.content.find(isText)

function recording(holder: { coordinates?: Record<string, string> } | undefined, key: string) {
  return {
    recorded: parseConvention(holder?.coordinates?.[key] ?? ""),
    record(convention: Convention | undefined): void {
      if (holder && convention) holder.coordinates = { ...holder.coordinates, [key]: spellConvention(convention) }
    },
  }
}

const isInput = ({ role }: PlainMessage): boolean => role === "user" || role === "system"

function imagesUpTo(messages: ReadonlyArray<PlainMessage>, last: number) {
  const shownImages = (): PlainImage[] => messages.slice(0, last + 1).flatMap(imagesOf)
  const askedImages = (): PlainImage[] =>
    messages
      .slice(0, last + 1)
      .filter(isInput)
      .flatMap(imagesOf)
  return { shownImages, askedImages }
}

const subjectsOf = (scenes: ReadonlyArray<Scene>): PlainImage[] =>
  scenes.flatMap(({ subject }) => subject.candidates.map(({ image }) => image))

/** What tools have shown before a message, apart from crops. A click may mean any of those. */
const screensBefore = (
  scenes: ReadonlyArray<Scene>,
  message: PlainMessage,
  messages: ReadonlyArray<PlainMessage>,
): PlainImage[] => {
  const earlier = new Set(messages.slice(0, messages.indexOf(message)))
  const isCrop = (scene: Scene): boolean => scene.marks.some((mark) => cropBoxOf(scene, mark))
  return scenes.flatMap((scene) =>
    scene.result && earlier.has(scene.result) && !isCrop(scene) ? imagesOf(scene.result) : [],
  )
}

function kindOf({ role, content }: PlainMessage, { type }: PlainText): "question" | "answer" | "reasoning" | "result" {
  if (role === "user") return "question"
  if (role === "tool") return "result"
  return type === "reasoning" || content.some((part) => part.type === "tool_call") ? "reasoning" : "answer"
}

function inMessages(messages: ReadonlyArray<PlainMessage>, scenes: ReadonlyArray<Scene>): Passage[] {
  return messages.flatMap((message, at) => {
    if (message.role === "system") return []
    const { shownImages, askedImages } = imagesUpTo(messages, at)
    const answered = message.role === "tool" ? scenes.filter(({ result }) => result === message) : []
    const likely = {
      question: askedImages,
      answer: () => [...askedImages(), ...screensBefore(scenes, message, messages)],
      reasoning: shownImages,
      result: () => subjectsOf(answered),
    }
    return message.content.filter(isText).map((part): Passage => {
      const kind = kindOf(message, part)
      const { recorded, record } = recording(part, "text")
      return {
        kind,
        place: kind,
        message: at,
        text: part.text,
        tools: answered.map(({ call }) => call.name),
        recorded,
        likelyImages: likely[kind],
        shownImages,
        write(text, convention) {
          part.text = text
          record(convention)
        },
      }
    })
  })
}

function inArguments(messages: ReadonlyArray<PlainMessage>, scene: Scene): Passage[] {
  const { call, turn, marks, extents } = scene
  const at = messages.indexOf(turn)
  const { shownImages, askedImages } = imagesUpTo(messages, at)
  const marked = [...marks, ...extents].flatMap(({ names }) => names)
  return Object.entries(argumentsOf(call)).flatMap(([name, value]): Passage[] => {
    if (typeof value !== "string" || marked.includes(name)) return []
    const { recorded, record } = recording(call, name)
    const write: Passage["write"] = (text, convention) => {
      setArguments(call, { ...argumentsOf(call), [name]: text })
      record(convention)
    }
    const likelyImages = scene.subject.candidates.length > 0 ? () => subjectsOf([scene]) : askedImages
    return [
      {
        kind: "code",
        place: `${call.name}.${name}`,
        message: at,
        text: value,
        recorded,
        likelyImages,
        shownImages,
        write,
      },
    ]
  })
}

/** ms-swift fills the `<bbox>` tags of a row from this key. */
const GROUNDING_KEY = "objects"

function besideMessages(row: PlainRow): Passage[] {
  const { messages, targets, extra, kind } = row
  const references = referencesIn(row)
  const { shownImages, askedImages } = imagesUpTo(messages, messages.length)
  const shared = { message: messages.length, likelyImages: askedImages, shownImages }
  const column = (owner: JsonObject, key: string, place: string): Passage => {
    const label = `${JSON.stringify(key)}: `
    const value = owner[key] as Json
    const write = (text: string): void => {
      const written = text.slice(label.length)
      owner[key] = typeof value === "string" ? written : JSON.parse(written)
    }
    const text = label + (typeof value === "string" ? value : JSON.stringify(value))
    return { ...shared, kind: "column", place, text, write }
  }
  const isReference = (key: string): boolean =>
    !isJsonObject(extra[key] ?? targets?.extra[key]) && references.some(({ column }) => column === key)
  const columns = (owner: JsonObject, keys = Object.keys(owner)): Passage[] =>
    keys
      .filter((key) => Object.hasOwn(owner, key) && !isReference(key))
      .map((key) => column(owner, key, `extra.${key}`))

  const passages = [...columns(extra, kind === "task" ? undefined : [GROUNDING_KEY]), ...columns(targets?.extra ?? {})]
  if (targets?.boxes && targets.box_scale === null)
    passages.push(column(targets as unknown as JsonObject, "boxes", "targets.boxes"))
  const { recorded, record } = recording(targetRecordHolder(messages), "target")
  const answers = references.map(
    (reference): Passage => ({
      ...shared,
      kind: "answer",
      place: "answer",
      text: reference.text,
      recorded,
      write(text, convention) {
        reference.write(text)
        record(convention)
      },
    }),
  )
  return [...passages, ...answers]
}

/** Only those that have a digit. The system prompt is not among them, since its boxes are examples. */
export const passagesIn = (row: PlainRow, scenes: ReadonlyArray<Scene>): Passage[] =>
  [
    ...inMessages(row.messages, scenes),
    ...scenes.flatMap((scene) => inArguments(row.messages, scene)),
    ...besideMessages(row),
  ].filter(({ text }) => /\d/.test(text))
