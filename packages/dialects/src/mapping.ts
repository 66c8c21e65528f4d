import * as Schema from "effect/Schema"

const key = (description: string) =>
  Schema.optional(
    Schema.NonEmptyString.annotations({ message: () => "must be a key, or a path such as meta.topic." }),
  ).annotations({ description })
const keyOrNone = (description: string) =>
  Schema.optional(Schema.NullOr(Schema.NonEmptyString)).annotations({ description })

const Role = Schema.Literal("system", "user", "assistant", "tool", "tool_call").annotations({
  message: () => ({ message: "must be system, user, assistant, tool or tool_call.", override: true }),
})

/** The errors for a row that would be trained wrongly if it were taken as it stands. */
export const MISREADINGS = [
  "template-in-text",
  "result-in-reply",
  "prompt-incomplete",
  "media-unshown",
  "video-clipped",
  "turn-order",
] as const
export type Misreading = (typeof MISREADINGS)[number]

const Misreading = Schema.Literal(...MISREADINGS).annotations({
  message: () => ({ message: `must be one of ${MISREADINGS.join(", ")}.`, override: true }),
})

/** Where a layout keeps what a row needs. docs/sources.md describes it. */
export const Mapping = Schema.Struct({
  "per-file": Schema.optional(Schema.Boolean).annotations({
    description: "makes one row of each file, whose own records are then the list under `records`",
  }),
  id: keyOrNone("the row's id; null numbers the rows"),
  domain: key("the row's domain"),
  system: keyOrNone("the system prompt; null for none"),
  history: keyOrNone("the turns before the row's own; null for none"),
  tools: keyOrNone("the list of tool schemas; null for none"),
  images: keyOrNone("an image, or a list of them; null for none"),
  videos: key("a video, or a list of them"),
  messages: key("the list of turns"),
  question: key("the user's turn"),
  response: key("the assistant's turn"),
  answer: keyOrNone("for the judge only; with no response, the row is a task"),
  split: keyOrNone("the row's split, such as test; null discards all splits of the source"),
  label: Schema.optional(Schema.Null.annotations({ message: () => "can only be null." })).annotations({
    description: "null, if `label: false` does not mark an unwanted answer",
  }),
  accept: Schema.optional(Schema.Array(Misreading)).annotations({
    description: "errors for misread rows, where such rows are as you mean them",
  }),
  roles: Schema.optional(Schema.Record({ key: Schema.String, value: Role })).annotations({
    description: "what the source's own role names mean",
  }),
  placeholder: Schema.optional(Schema.Union(Schema.NonEmptyString, Schema.Array(Schema.NonEmptyString))).annotations({
    description: "the source's spelling of <image>, or a list of them",
  }),
  "path-prefix": Schema.optional(Schema.Record({ key: Schema.String, value: Schema.String })).annotations({
    description: "starts of media paths, and what replaces each",
  }),
})
export type Mapping = typeof Mapping.Type

/** The keys whose values are paths into a record. */
export const MAPPED_FIELDS = [
  "id",
  "domain",
  "system",
  "history",
  "tools",
  "images",
  "videos",
  "messages",
  "question",
  "response",
  "answer",
] as const
export type MappedField = (typeof MAPPED_FIELDS)[number]
