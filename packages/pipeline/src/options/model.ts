import type { Exporter } from "@trajmill/dialects/exporter"
import { usageError } from "@trajmill/engine/errors"
import { DEFAULT_FAMILY, FAMILIES, findModel, type Model } from "@trajmill/model/families/families"
import type { Trainer } from "@trajmill/model/families/family"
import { quote } from "@trajmill/model/finding"
import type { VisionRules } from "@trajmill/model/vision"
import * as Schema from "effect/Schema"
import { didYouMean } from "../values/values.ts"

// The model that an export is for, and whether its target can train it.

export const FAMILY_NAMES: ReadonlyArray<string> = FAMILIES.map(({ name }) => name)

const unknownModel = (typed: string): string =>
  `${quote(typed)} is not one of ${FAMILY_NAMES.join(", ")}, nor the Hub name of such a model, as ` +
  `${DEFAULT_FAMILY.checkpoint} is.${didYouMean(typed, FAMILY_NAMES)}`

export const ModelName = Schema.String.pipe(
  Schema.filter((typed) => findModel(typed) !== undefined || unknownModel(typed), {
    jsonSchema: { examples: [...FAMILY_NAMES, DEFAULT_FAMILY.checkpoint] },
  }),
)

interface ModelOptions {
  readonly visionModel?: string
  readonly maxPixels?: number
  readonly maxFramePixels?: number
}

export const modelOf = ({ visionModel = DEFAULT_FAMILY.name }: ModelOptions): Model => findModel(visionModel) as Model

export const visionOf = (options: ModelOptions, { trainer }: Exporter): VisionRules => ({
  model: modelOf(options).family.name,
  maxPixels: options.maxPixels,
  maxFramePixels: options.maxFramePixels,
  loader: trainer?.name,
})

function requirePair({ family, checkpoint }: Model, trainer: Trainer): void {
  const setup = family.trainers[trainer]
  if (!setup) {
    const working = Object.keys(family.trainers).map((name) => `--to ${name}`)
    throw usageError(`--to ${trainer} has not been checked with ${family.name}. Use ${working.join(" or ")}.`)
  }
  const { checkpointSuffix = "" } = setup
  if (!checkpoint.toLowerCase().endsWith(checkpointSuffix.toLowerCase()))
    throw usageError(
      `--to ${trainer} loads only the ${checkpointSuffix} checkpoints of ${family.name}, such as ${family.checkpoint}.`,
    )
}

/** Throws `UsageError` for a model that the target cannot train, or a limit that the model would ignore. */
export function requireModelFits(options: ModelOptions, { trainer }: Exporter): void {
  const model = modelOf(options)
  const { name, images, video } = model.family
  if (trainer?.name) requirePair(model, trainer.name)
  if (options.maxPixels && !images.pixelRange)
    throw usageError(`${name} takes no --max-pixels. To shrink images, add a resize step.`)
  if (options.maxFramePixels && !video)
    throw usageError(`Video is not supported for ${name}. Leave out --max-frame-pixels.`)
}
