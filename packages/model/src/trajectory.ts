import * as Schema from "effect/Schema"

const maybe = Schema.NullOr
const Index = Schema.Int

/** JSON as its author wrote it. Parsing and printing would turn 1.0 into 1 and round large integers. */
const JsonText = Schema.String

export const Part = Schema.Union(
  Schema.Struct({ type: Schema.Literal("text", "reasoning"), text: Schema.String }),
  /** `media` indexes the row's media: an image, a video file, or the first frame of a video that has no file. */
  Schema.Struct({ type: Schema.Literal("image", "video"), media: Index }),
  Schema.Struct({
    type: Schema.Literal("tool_call"),
    name: Schema.String,
    arguments: JsonText,
    call_id: maybe(Schema.String),
    /** Set when the `<image>` tags in `arguments` are slots: they stand for this media item and those after it. */
    media: maybe(Index),
  }),
)
export type Part = typeof Part.Type
export type ToolCall = Extract<Part, { type: "tool_call" }>

/** How the source wrote a run of a message's parts as one turn. */
export const SpelledTurn = Schema.Struct({
  /** Null when this goes on in the source turn of the previous message. */
  role: maybe(Schema.String),
  /** The tags and white space before, between and after the parts: one more than there are parts. */
  gaps: Schema.Array(Schema.String),
  extra: maybe(JsonText),
})
export type SpelledTurn = typeof SpelledTurn.Type

export const Message = Schema.Struct({
  role: Schema.Literal("system", "user", "assistant", "tool"),
  parts: Schema.Array(Part),
  /** For a tool message, the calls that it answers, counted from 0 over the whole conversation. */
  calls: maybe(Schema.Array(Index)),
  /** False when the source masks this turn from the loss. */
  loss: maybe(Schema.Boolean),
  /** Null when the source wrote the message in its dialect's usual form. */
  spelling: maybe(Schema.Array(SpelledTurn)),
})
export type Message = typeof Message.Type
export type Role = Message["role"]

/** What a row says about a media item, before its bytes are read. */
export const MediaReference = Schema.Struct({
  kind: Schema.Literal("image", "video", "frame"),
  /** As the source wrote it. For media embedded in a row this is provenance only. */
  path: maybe(Schema.String),
  /** For a frame, the media item that the video's part points to. */
  video: maybe(Index),
  frame_index: maybe(Index),
  fps: maybe(Schema.Number),
})
export type MediaReference = typeof MediaReference.Type

/** What the bytes say. */
export const MediaFacts = Schema.Struct({
  sha256: Schema.String,
  mime: Schema.String,
  bytes: Schema.Int,
  width: maybe(Schema.Int),
  height: maybe(Schema.Int),
  frame_count: maybe(Schema.Int),
  fps: maybe(Schema.Number),
})
export type MediaFacts = typeof MediaFacts.Type

export const MediaLocation = Schema.Struct({ source: Schema.String, file: Schema.String, entry: maybe(Schema.String) })
export type MediaLocation = typeof MediaLocation.Type

export const Media = Schema.Struct({
  ...MediaFacts.fields,
  ...MediaReference.fields,
  /** Where the bytes are in the source. Set only when media is referenced, not copied. */
  location: maybe(MediaLocation),
})
export type Media = typeof Media.Type

/** For the judge only. Code that builds prompts is given a `Conversation`, which has no such field. */
export const Targets = Schema.Struct({
  answer: maybe(Schema.String),
  facts: maybe(Schema.Array(Schema.String)),
  /** Each box is x1, y1, x2, y2, from 0 to `box_scale`. */
  boxes: maybe(Schema.Array(Schema.Array(Schema.Number))),
  box_scale: maybe(Schema.Int),
  grounding_contract: maybe(Schema.String),
  frames: maybe(Schema.Array(Schema.Struct({ frame_index: Index, description: maybe(Schema.String) }))),
  /** The source's other judge-only keys, as one JSON object. */
  extra: maybe(JsonText),
})
export type Targets = typeof Targets.Type

export const Trajectory = Schema.Struct({
  id: Schema.String,
  source: Schema.String,
  kind: Schema.Literal("trajectory", "task", "pair"),
  domain: Schema.String,
  modality: Schema.Literal("text", "single_image", "multi_image", "video"),
  tool_use: Schema.Literal("none", "single", "multi"),
  licence: maybe(Schema.String),
  tools: maybe(JsonText),
  /** Of a pair, see pairs.ts. */
  messages: Schema.Array(Message),
  media: Schema.Array(Media),
  targets: maybe(Targets),
  /** The dialect that the row was first read from, which gives `spelling` and `extra` their meaning. */
  dialect: Schema.String,
  /** Where the row as a whole departs from that dialect's usual form, such as `tools:list`. */
  spelling: maybe(Schema.Array(Schema.String)),
  /** The source's unknown keys, as one JSON object. */
  extra: maybe(JsonText),
})
export type Trajectory = typeof Trajectory.Type
export type Kind = Trajectory["kind"]
export type Modality = Trajectory["modality"]

/** All that a model may be shown. */
export type Conversation = Pick<Trajectory, "tools" | "messages" | "media"> & { readonly targets?: never }

/** Hugging Face `datasets` loads no other names, and keeps "all" for itself. */
export const isSplitName = (name: string): boolean => /^[a-z0-9_]{1,40}$/.test(name) && name !== "all"

export const UNSPECIFIED_DOMAIN = "unspecified"

export const NO_TARGETS: Targets = {
  answer: null,
  facts: null,
  boxes: null,
  box_scale: null,
  grounding_contract: null,
  frames: null,
  extra: null,
}

/** In a row's `spelling`: frames of its video were left out when it was written. */
export const SOME_FRAMES = "frames:some"
