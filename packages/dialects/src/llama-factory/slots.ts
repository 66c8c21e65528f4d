import { MEDIA_TAGS, type TemplateSlots } from "../trainer/reserved.ts"

/** A user turn's `{{idx}}` becomes its number. The plugins of Gemma, LLaVA and others mark media as `{{image}}`. */
export const SLOTS: TemplateSlots = {
  system: [],
  user: ["idx", ...MEDIA_TAGS],
  assistant: MEDIA_TAGS,
  tool: MEDIA_TAGS,
}
