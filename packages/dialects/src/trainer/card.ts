import type { Trainer } from "@trajmill/model/families/family"
import type { ExportSummary, PartitionSummary } from "../exporter.ts"
import { setupOf } from "./model.ts"

// Pieces of the training instructions on a dataset card.

/** Stands for the dataset's folder in a card's code. `publish` puts a download of the repository in its place. */
export const THIS_FOLDER = "path/to/this/folder"

const USUAL_LENGTH = 32768

/** What the model's family asks of this trainer. */
export const familySettings = ({ profile }: ExportSummary, trainer: Trainer): ReadonlyArray<string> =>
  setupOf(profile, trainer).settings ?? []

export const maxLengthOf = ({ profile }: ExportSummary): number => profile.length ?? USUAL_LENGTH

export const shellWord = (text: string): string =>
  /^[\w./:=,@%+-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`

export function fenced(language: string, lines: ReadonlyArray<string>): string {
  const code = lines.join("\n")
  const fence = "`".repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map((run) => run.length)) + 1)
  return `${fence}${language}\n${code}\n${fence}`
}

export const command = (...lines: ReadonlyArray<string>): string => lines.join(" \\\n  ")

export const tablePartitions = ({ partitions }: ExportSummary, table: string, split = "train"): PartitionSummary[] =>
  partitions.filter((part) => part.table === table && part.split === split)

export interface TrainingRun {
  /** Names its checkpoints. */
  readonly name: string
  /** Of its lists of frames, for a trainer that takes one rate. */
  readonly frameRate?: number
  readonly parts: ReadonlyArray<PartitionSummary>
}

/** A trainer joins its datasets into one table, so each schema needs a run of its own, and so does each frame rate. */
export const trainingRuns = (summary: ExportSummary, kind: string, split?: string): TrainingRun[] =>
  [kind, `${kind}-frames`].flatMap((table) => {
    const parts = tablePartitions(summary, table, split)
    return Array.from(new Set(parts.map(({ frameRate }) => frameRate)), (frameRate) => ({
      name: frameRate === undefined ? table : `${table}-${frameRate}fps`,
      frameRate,
      parts: parts.filter((part) => part.frameRate === frameRate),
    }))
  })

export const runsNote = (runs: ReadonlyArray<TrainingRun>) =>
  runs.length > 1 &&
  "Rows whose videos are lists of frames have runs of their own, since the trainer cannot join them with the others, or with those of another rate. To train one model on all, start each run from the result of the one before."

export const enterFolder = ({ settings }: ExportSummary): string =>
  `cd ${settings.mediaPrefix === "" ? THIS_FOLDER : shellWord(settings.mediaPrefix)}`

export function mediaNote({ settings }: ExportSummary): string {
  if (settings.media === "embed") return "The rows hold their images, so there are no media files to find."
  return settings.mediaPrefix === ""
    ? "Media paths are relative to this folder, so start the trainer in it. To start it elsewhere, convert with `--media-prefix`."
    : "Media paths start with the `--media-prefix` of the conversion, so this folder must be mounted there."
}

export const jpegNote = ({ settings }: ExportSummary) =>
  settings.media === "embed" &&
  "This trainer compresses embedded JPEGs again as it prepares the rows. Convert with `--media files` to keep their pixels exact."

export const JUDGE_NOTE =
  "`facts`, `boxes`, `target_frames` and the answer are for the reward function, and are in no prompt."

export const paragraphs = (...some: ReadonlyArray<string | false>): string => some.filter(Boolean).join("\n\n")
