import { isSplitName } from "@trajmill/model/trajectory"
import { TRAIN } from "../options/sides.ts"

// The Hub's words for splits, as data_files.py of `datasets` has them. Unlike there, case does not matter.

/** A name with the words of two splits, such as `train_val`, is in both on the Hub. Here the first counts. */
const KEYWORDS: ReadonlyArray<readonly [split: string, words: ReadonlyArray<string>]> = [
  ["test", ["test", "testing", "eval", "evaluation"]],
  ["validation", ["validation", "valid", "dev", "val"]],
  [TRAIN, ["train", "training"]],
]
const SEPARATORS = /[-._ 0-9]+/
/** Names that benchmarks give to held-out rows, and that have none of those words. */
const ALSO_HELD_OUT = /^(?:testmini|testdev|minitest|minival|hold_?out|held_?out)$/
const LONGEST_NAME = 40

/** The split that a word in a file's or a folder's name stands for. */
export function splitInName(name: string): string | undefined {
  const words = name.toLowerCase().split(SEPARATORS)
  return KEYWORDS.find(([, keywords]) => keywords.some((keyword) => words.includes(keyword)))?.[0]
}

/** A name that a source gives a split, as ours are spelled. Trainers load `train`, so `train_sft` becomes that. */
export function splitNamed(given: string): string | undefined {
  if (splitInName(given) === TRAIN) return TRAIN
  const name = given
    .trim()
    .toLowerCase()
    .replace(/[^a-z0-9_]+/g, "_")
    .slice(0, LONGEST_NAME)
  return isSplitName(name) ? name : undefined
}

/** The split of a value in a column, in which `val` and `dev` are words for `validation`. */
export function splitOfValue(value: string): string | undefined {
  const name = splitNamed(value)
  return KEYWORDS.find(([, keywords]) => keywords.includes(name ?? ""))?.[0] ?? name
}

/** Without one such name, a source's "splits" are its subsets, as `chart` and `table` are, and hold nothing out. */
export const isKnownSplit = (split: string | undefined): boolean =>
  split !== undefined && (splitInName(split) !== undefined || ALSO_HELD_OUT.test(split))

/** Of all that is said of a row, the first that holds it out. Train counts only if nothing does. */
export const heldOutFirst = (splits: ReadonlyArray<string | undefined>): string | undefined =>
  splits.find((split) => split !== undefined && split !== TRAIN) ?? splits.find((split) => split === TRAIN)
