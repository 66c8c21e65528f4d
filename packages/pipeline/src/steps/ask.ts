import { resolve } from "node:path"
import { compareText } from "@trajmill/engine/collections"
import { usageError } from "@trajmill/engine/errors"
import { oneLine } from "@trajmill/io/json/text"
import { quote } from "@trajmill/model/finding"
import * as Schema from "effect/Schema"
import { Label } from "../values/selection-values.ts"
import { asPrompt, readText } from "../values/text-files.ts"
import { byName, choice, Path, Seconds } from "../values/values.ts"
import { expressionsIn, fillPrompt, itemsToShow, type Prompt, parsePrompt, SHOWN_IMAGES } from "./prompt.ts"
import { type Fate, type Member, withFound } from "./reshaping.ts"
import { Concurrency, entryOf, type StepKind } from "./step.ts"
import { answerFor, type StoredAnswers } from "./stored-answer.ts"

const DEFAULT_CONCURRENCY = 32
/** A server queues what it has no room for, and that time counts too. */
const DEFAULT_TIMEOUT_SECONDS = 3600
/** The step fills these itself, and reads one whole reply. */
const OWN_FIELDS = ["model", "messages", "stream", "n"]

const Options = Schema.Struct({
  as: Label.annotations({ description: "the key of extra that gets the answer" }),
  model: Label,
  prompt: Schema.Union(Schema.String, Schema.Struct({ file: Path })),
  schema: Schema.optional(byName(Schema.Unknown)).annotations({
    description: "a JSON Schema that the answer must fit",
  }),
  images: Schema.optional(choice(SHOWN_IMAGES)),
  options: Schema.optional(byName(Schema.Unknown)).annotations({ description: "other fields of the request" }),
  endpoint: Schema.optional(Path).annotations({ description: "the server's base address (default: OPENAI_BASE_URL)" }),
  concurrency: Schema.optional(Concurrency),
  timeout: Schema.optional(Seconds).annotations({ description: "the seconds that a request may take (default: 3600)" }),
})
type Options = typeof Options.Type

/** Without the server's address, which may change while the answers stay. */
export interface AskSettings extends Pick<Options, "as" | "model" | "schema" | "options"> {
  readonly prompt: Prompt
  readonly images: NonNullable<Options["images"]>
}

function endpointOf({ endpoint }: Options): string {
  const typed = (endpoint ?? process.env.OPENAI_BASE_URL ?? "").trim()
  const example = "such as http://localhost:8000/v1"
  if (typed === "") throw usageError(`ask: name a server in endpoint or in OPENAI_BASE_URL, ${example}.`)
  const place = endpoint === undefined ? "OPENAI_BASE_URL" : "ask.endpoint"
  const url = URL.canParse(typed) ? new URL(typed) : undefined
  if (!url || !/^https?:$/.test(url.protocol)) throw usageError(`${place} is not an address ${example}.`)
  if (url.username || url.password)
    throw usageError(`${place} has a user or a password. Put the key in OPENAI_API_KEY.`)
  url.pathname = url.pathname.replace(/\/chat\/completions\/?$/, "")
  return url.href
}

/** In one order, so that moving a line in the recipe asks nothing again. */
function requestFieldsOf({ options }: Options): Options["options"] {
  const own = OWN_FIELDS.find((field) => options && Object.hasOwn(options, field))
  if (own) throw usageError(`ask.options: ${quote(own)} is the step's own to set. Leave it out.`)
  return options && Object.fromEntries(Object.entries(options).sort(([a], [b]) => compareText(a, b)))
}

function fateOf({ draft, values }: Member, settings: AskSettings, answers: StoredAnswers): Fate {
  if (fillPrompt(settings.prompt, values) === undefined) return { leftOutAs: "where-missing" }
  if (!itemsToShow(draft, settings.images)) return { leftOutAs: "video-without-frames" }
  const answer = answerFor(answers, `${draft.source}/${draft.id}`)
  if ("reason" in answer) return { leftOutAs: answer.reason }
  if ("failure" in answer)
    return { rejectedFor: { code: "step-failed", message: answer.failure, published: answer.published } }
  const json = settings.schema ? oneLine(answer.text.trim()) : JSON.stringify(answer.text)
  return { becomes: withFound(draft, settings.as, json) }
}

/** The main thread asks, as `asking/` arranges. This step only puts each answer into its row. */
export const ask: StepKind<Readonly<Record<string, Options>>, AskSettings> = {
  name: "ask",
  version: 1,
  entry: entryOf({ name: "ask", help: "ask a model about each row, and put its answer in extra", options: Options }),
  async load(entry, { folder }) {
    const given = entry.ask as Options
    const { as, model, schema, images = "query" } = given
    const text =
      typeof given.prompt === "string" ? given.prompt : asPrompt(await readText(resolve(folder, given.prompt.file)))
    const prompt = parsePrompt(text)
    return {
      label: "ask",
      settings: { as, model, prompt, schema, images, options: requestFieldsOf(given) },
      expressions: expressionsIn(prompt),
      waiting: {
        concurrency: given.concurrency ?? DEFAULT_CONCURRENCY,
        timeoutSeconds: given.timeout ?? DEFAULT_TIMEOUT_SECONDS,
        endpoint: endpointOf(given),
      },
    }
  },
  open: async (settings, _, answers = new Map()) => ({
    reshape: (members) => members.map((member) => fateOf(member, settings, answers)),
  }),
}
