// The plain row: the form that people edit. docs/steps.md introduces it.

export const PLAIN_VERSION = 1

export type Json = null | boolean | number | string | Json[] | JsonObject
export type JsonObject = { [key: string]: Json }

export interface PlainText {
  type: "text" | "reasoning"
  /** It holds no markup: `<image>` or `<think>` in it is text. */
  text: string
  /**
   * The convention that a step has recorded for the boxes and points in it, under `text`. The question's first text also
   * has that of the judge's answer, under `target`.
   */
  coordinates?: Record<string, string>
  /** In an assistant's message, overrides the message's `loss` for this part. */
  loss?: boolean
}

/** A file that a row shows. */
export interface PlainFile {
  /** As the source wrote it, and null for embedded media that has no name. Another path makes it new media. */
  path: string | null
  /** In pixels, where it is known. Changing it does nothing, because the bytes say. */
  width?: number
  height?: number
  /** Which of the row's files this is. Leave it in a part that you move or copy. Only scripts see it. */
  ref?: number
}

export interface PlainImage extends PlainFile {
  type: "image"
  /** The frame's number in its video, if the image is one. */
  frame_index?: number
}

/** A file, a list of frames, or both. Without a file it has no `path`. */
export interface PlainVideo extends Partial<PlainFile> {
  type: "video"
  frames?: PlainImage[]
  /** The rate of `frames`. */
  fps?: number
  /** `--frames` left out frames of this file. Those that remain are for the judge, and reach no prompt. */
  frames_omitted?: true
}

export interface PlainCall {
  type: "tool_call"
  name: string
  /** An object, unless the model wrote something else. */
  arguments: Json
  call_id?: string
  /** What the `<image>` tags in `arguments` stand for, in order. Without it, such tags are text. */
  images?: PlainImage[]
  /** For each argument whose convention a step has recorded, that convention, as "0-1000" or "pixels xywh". */
  coordinates?: Record<string, string>
  /** In an assistant's message, overrides the message's `loss` for this part. */
  loss?: boolean
}

export type PlainPart = PlainText | PlainImage | PlainVideo | PlainCall

export interface PlainMessage {
  role: "system" | "user" | "assistant" | "tool"
  /** Of an assistant's message: false takes it out of the loss. */
  loss?: boolean
  /** Of a tool's message that answers several calls at once: how many. Results follow their calls in order. */
  calls?: number
  content: PlainPart[]
}

/** A tool's schema, without OpenAI's `function` wrapper. */
export interface PlainTool {
  name: string
  description?: string
  parameters?: JsonObject
  [key: string]: Json | undefined
}

/** For the judge only. */
export interface PlainTargets {
  answer: string | null
  facts: string[] | null
  /** Each box is x1, y1, x2, y2, from 0 to `box_scale`. */
  boxes: number[][] | null
  box_scale: number | null
  grounding_contract: string | null
  frames: { frame_index: number; description: string | null }[] | null
  /** The source's other judge-only keys. */
  extra: JsonObject
}

/** What a script is given, and what `--to plain` writes on each line. */
export interface PlainRow {
  readonly plain: typeof PLAIN_VERSION
  /** `<source>/<id in the source>`. */
  readonly id: string
  /** A finished conversation, an RL prompt, or two endings of one conversation. */
  kind: "trajectory" | "task" | "pair"
  readonly source: string
  domain: string
  /** An SPDX expression, or null for unknown. */
  licence: string | null
  /** Only in a dataset with a holdout. */
  readonly split?: string
  tools: PlainTool[]
  /** Of a pair, those that its sides share. */
  messages: PlainMessage[]
  /** Of a pair, the better ending. It starts with the assistant. */
  chosen?: PlainMessage[]
  rejected?: PlainMessage[]
  targets: PlainTargets | null
  /** The source's unknown keys. */
  extra: JsonObject
}

/** JSON as its author wrote it. It may stand for `arguments`, `tools` or an `extra`, or for any value within them. */
export class JsonSource {
  constructor(readonly text: string) {}
}

/** Hands over JSON as text, since a JavaScript number would turn `2.0` into `2` and round a large integer. */
export const jsonSource = (text: string): JsonSource => new JsonSource(text)

/** One of the row's own files, by its `ref`, or a new one, by its `path` or its `bytes`. */
export interface PlainFileInput extends Partial<PlainFile> {
  /** In a JSON file, base64. */
  bytes?: Uint8Array | string
}

export interface PlainImageInput extends PlainFileInput {
  type: "image"
  frame_index?: number | null
}

/** In a list that holds only images, `type` is not needed, and a string is a path. */
export type ListedImageInput = string | (Omit<PlainImageInput, "type"> & { type?: "image" })

export interface PlainVideoInput extends PlainFileInput {
  type: "video"
  /** A frame without a `frame_index` takes its place in this list, from 0. */
  frames?: ReadonlyArray<ListedImageInput>
  fps?: number | null
  frames_omitted?: boolean
}

export interface PlainCallInput {
  type: "tool_call"
  name: string
  arguments: unknown
  call_id?: string | null
  images?: ReadonlyArray<ListedImageInput>
  coordinates?: Readonly<Record<string, string>> | null
  loss?: boolean
}

export type PlainPartInput = PlainText | PlainImageInput | PlainVideoInput | PlainCallInput

export interface PlainMessageInput extends Omit<PlainMessage, "content"> {
  /** A string is one text part. */
  content: string | ReadonlyArray<PlainPartInput>
  /** Of a tool's message that is out of order: the `call_id` of the call that it answers. */
  call_id?: string | null
}

export interface PlainTargetsInput extends Partial<Omit<PlainTargets, "frames" | "extra">> {
  frames?: ReadonlyArray<{ frame_index: number; description?: string | null }> | null
  extra?: object | null
}

/** What a script may return and a file may hold. Any other key at the top goes to `extra`. */
export interface PlainRowInput {
  plain?: typeof PLAIN_VERSION
  id?: string | number | null
  /**
   * Without it, a row with `chosen` and `rejected` is a pair. Another is a task if it has no assistant's message, or has
   * `targets` and does not end on one.
   */
  kind?: PlainRow["kind"]
  source?: string
  domain?: string
  licence?: string | null
  split?: string | null
  /** Flat, or in OpenAI's wrapper. */
  tools?: ReadonlyArray<object> | JsonSource | null
  messages: ReadonlyArray<PlainMessageInput>
  chosen?: ReadonlyArray<PlainMessageInput> | null
  rejected?: ReadonlyArray<PlainMessageInput> | null
  targets?: PlainTargetsInput | null
  extra?: object | null
}
