// The names in an output folder. Outside `.trajmill/`, a name's form never proves a file ours: see ownership.ts.

export const CARD = "README.md"
export const REJECTS = "rejects.jsonl"
export const WARNINGS = "warnings.jsonl"

export const FILTERED = "filtered.jsonl"
export const WORK = ".trajmill"

/** In full, the findings of which the dataset's own files leave something out. */
export const WITHHELD = `${WORK}/withheld.jsonl`
export const STAGED = `${WORK}/staged`
export const LOCKS = `${WORK}/locks`
/** The last dataset's files but for media named by hash. It stands in for a manifest or an index that is lost. */
export const PUBLISHED = `${WORK}/published.jsonl`
/** The journal as the first release kept it: a JSON list of paths. */
export const EARLY_JOURNAL = `${WORK}/journal.json`
/** Files that count as absent: found damaged, or written and perhaps not flushed. */
export const UNTRUSTED_FILES = `${WORK}/doubts.json`

/** A file that is named after its content, so a new one never takes the place of another. */
export const contentNamed = (stem: string, sha256: string, extension: string): string =>
  `${stem}-${sha256.slice(0, 8)}.${extension}`

/** A path as a card's header gives it, since `datasets` takes each for a glob pattern. */
export const literalPattern = (path: string): string => path.replace(/[*?[]/g, "[$&]")

const HASH_NAMED = /^media\/[0-9a-f]{2}\/([0-9a-f]{64})\.[a-z0-9]+$/
const CONTENT_NAMED =
  /^((data\/.+|packs)\/[01]+(_\d+)?|index\/(rows|media|summary)|sources\/[0-9a-f]{8})-[0-9a-f]{8}\.[a-z]+$/

/** The SHA-256 in the name of a file below `media/`. */
export const hashInName = (path: string): string | undefined => HASH_NAMED.exec(path)?.[1]

export const isContentNamed = (path: string): boolean => HASH_NAMED.test(path) || CONTENT_NAMED.test(path)
