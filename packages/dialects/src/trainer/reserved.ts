// Text that a trainer or its tokenizer gives a meaning to, and has no escape for.

export const MEDIA_TAGS = ["image", "video", "audio"] as const

/**
 * A pattern for the names of tokens that stand for media or bound a turn, as in `<|image_pad|>`. Transformers' processors
 * turn `<|placeholder|>` into one. Tokens that data uses on purpose, such as `<|box_start|>`, are not among them.
 */
export const CONTROL_TOKEN = String.raw`\|(?:${[
  String.raw`(?:[a-z]+_){0,2}(?:image|video|audio|vision)(?:_[a-z\d]+){0,2}`,
  "IMAGE|VIDEO|AUDIO|placeholder",
  "im_start|im_end|endoftext",
].join("|")})\|`

/** A pattern for the slots of a trainer's templates that have these names, as in `{{idx}}`. */
export const slotPattern = (names: ReadonlyArray<string>): string => String.raw`\{\{(?:${names.join("|")})\}\}`

/** The slots that a trainer fills in after it has put a turn's text into its template, by the turn's role. */
export type TemplateSlots = Readonly<Record<"system" | "user" | "assistant" | "tool", ReadonlyArray<string>>>
