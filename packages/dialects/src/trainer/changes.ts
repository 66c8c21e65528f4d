import { BadRow } from "@trajmill/model/finding"
import type { RenderContext } from "../exporter.ts"

/** Every code is stable, and comes with a detail that explains it. docs/trainers.md has the main ones. */
export const CHANGE_CODES = [
  "tag-respelled",
  "text-moved",
  "results-reordered",
  "result-shared",
  "result-as-user",
  "image-moved",
  "turns-merged",
  "last-result-dropped",
  "last-user-turn-dropped",
  "system-dropped",
  "calls-masked-together",
  "keys-dropped",
  "column-as-text",
  "path-not-stored",
  "arguments-escaped",
  "arguments-quoted",
  "number-padded",
  "number-inexact",
  "tools-in-system",
  "tools-already-listed",
  "tools-reworded",
  "tools-not-shown",
  "react-keywords",
  "jpeg-recompressed",
  "openai-limit",
] as const

export interface TrainerContext extends RenderContext {
  changed(code: (typeof CHANGE_CODES)[number], detail: string, keys?: ReadonlyArray<string>): void
}

export const impossible = (message: string) => new BadRow("export-impossible", message)
