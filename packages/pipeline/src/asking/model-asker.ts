import { keyOf } from "@trajmill/engine/digest"
import { attempt, type RunError, waitFor } from "@trajmill/engine/errors"
import { closing } from "@trajmill/engine/resources"
import { BadRow } from "@trajmill/model/finding"
import type { VisionRules } from "@trajmill/model/vision"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { PassingRow } from "../pass/passing-row.ts"
import { isMeantFor, type NumberedStep, stepValuesOf } from "../pass/verdicts.ts"
import type { AskSettings } from "../steps/ask.ts"
import { fillPrompt, itemsToShow } from "../steps/prompt.ts"
import type { Step, Waiting } from "../steps/step.ts"
import type { Asker, Question } from "./asker.ts"
import { ChatClient, type ChatRequest } from "./chat-client.ts"
import { ChatServer } from "./chat-server.ts"
import { replyCheck } from "./reply-check.ts"
import { type ShownImage, shownImage } from "./shown-images.ts"

function requestOf({ model, schema, options }: AskSettings, text: string, urls: ReadonlyArray<string>): ChatRequest {
  const images = urls.map((url) => ({ type: "image_url", image_url: { url } }) as const)
  return {
    model,
    messages: [{ role: "user", content: images.length > 0 ? [...images, { type: "text", text }] : text }],
    ...(schema && { response_format: { type: "json_schema", json_schema: { name: "answer", schema } } }),
    ...options,
  }
}

/** The step's own pass says why a row has none. */
function promptFor(row: PassingRow, open: NumberedStep, { prompt }: AskSettings): string | undefined {
  const values = isMeantFor(row, open) ? stepValuesOf(row, open) : undefined
  try {
    return values && fillPrompt(prompt, values)
  } catch (cause) {
    if (cause instanceof BadRow) return undefined
    throw cause
  }
}

/** For the step `ask`. */
export const openModelAsker = (
  step: Step,
  open: NumberedStep,
  vision: VisionRules,
): Effect.Effect<Asker, RunError, Scope.Scope> =>
  Effect.gen(function* () {
    const settings = step.settings as AskSettings
    const { endpoint = "", concurrency, timeoutSeconds } = step.waiting as Waiting
    const check = yield* attempt(() => replyCheck(settings.schema))
    const client = yield* closing(() => new ChatClient(endpoint, timeoutSeconds))
    const server = new ChatServer(client, concurrency, check)

    const ask = (rowId: string, text: string, images: ReadonlyArray<ShownImage>): Question["ask"] =>
      Effect.gen(function* () {
        const urls: string[] = []
        for (const image of images) {
          const url = yield* waitFor(image.dataUrl)
          if (typeof url !== "string") return { answer: { reason: url.problem }, isPassing: true }
          urls.push(url)
        }
        const answer = yield* server.ask(rowId, requestOf(settings, text, urls))
        return { answer, isPassing: "failure" in answer }
      })

    return {
      questionAbout(row) {
        const text = promptFor(row, open, settings)
        const items = itemsToShow(row.draft, settings.images)
        if (text === undefined || !items) return undefined
        const images = items.map((index) => shownImage(row, index, vision))
        const identities = images.map(({ identity }) => identity)
        // The schema counts even where `options` gives a format of its own.
        return {
          key: keyOf("ask", requestOf(settings, text, identities), settings.schema),
          ask: ask(row.id, text, images),
        }
      },
      accepts({ answer }) {
        if ("text" in answer) server.health.noteAnswer()
        return true
      },
      review: server.review,
      get spent() {
        return server.spent
      },
    }
  })
