import type { MediaMode, PythonCode } from "@trajmill/dialects/exporter"
import { exporterNamed } from "@trajmill/dialects/registry/exporters"
import { fenced, paragraphs } from "@trajmill/dialects/trainer/card"
import type { Manifest } from "../../manifest.ts"
import type { FirstRows } from "./header.ts"
import { downloadInPython, IMPORT_DOWNLOAD, pythonText, type Repository, revisionArguments } from "./repository.ts"

// A published card's first lines of code. They end with `rows`, and with one row's `images` as Pillow has them.

interface Statements {
  readonly imports: ReadonlyArray<string>
  readonly lines: ReadonlyArray<string>
  /** They use the variable `folder`. */
  readonly needsFolder?: boolean
}

/**
 * Whether `datasets`, and so the Hub's viewer, takes the images for images. A target's tables all hold them in one way,
 * or else its first table has them. The card of a tar export declares a column for each of a sample's files.
 */
export function hasImageColumns({ format, tables }: Pick<Manifest, "format" | "tables">): boolean {
  const { images } = Object.values(tables)[0] ?? {}
  return format === "tar" || (typeof images === "object" && "list" in images && images.list === "image")
}

const prefixOf = ({ options }: Manifest): string => String(options.mediaPrefix ?? "")

const shardList = (files: ReadonlyArray<string>): string => `shards = [${files.map(pythonText).join(", ")}]`

function withDatasets({ config, split }: FirstRows, place: Repository | "folder"): Statements {
  const given = [
    place === "folder" ? place : pythonText(place.repository),
    ...(config === undefined ? [] : [pythonText(config)]),
    `split=${pythonText(split)}`,
    ...(place === "folder" ? [] : revisionArguments(place)),
  ]
  return {
    imports: ["from datasets import load_dataset"],
    lines: [`rows = load_dataset(${given.join(", ")})`],
    needsFolder: place === "folder",
  }
}

/** For rows whose keys differ. `datasets` would take its types from the first ones, and stop at a later one. */
const fromJsonLines = ({ files }: FirstRows): Statements => ({
  imports: ["import json", "import os"],
  lines: [
    shardList(files),
    'rows = [json.loads(line) for shard in shards for line in open(os.path.join(folder, shard), encoding="utf-8")]',
  ],
  needsFolder: true,
})

const readingRows = (manifest: Manifest, first: FirstRows, place: Repository | "folder"): Statements =>
  manifest.format === "jsonl" && !first.hasFeatures ? fromJsonLines(first) : withDatasets(first, place)

/** What turns an `item` of the exporter's list into something that Pillow opens, and what must come before that. */
interface Opening extends Statements {
  readonly file: string
}

const FROM_BYTES: Opening = { imports: ["import io"], lines: [], file: "io.BytesIO(item)" }

const FROM_ARCHIVES: Opening = {
  imports: ["import io", "import json", "import os"],
  lines: [
    "",
    'with open(os.path.join(folder, "manifest.json"), encoding="utf-8") as manifest:',
    '    index = json.load(manifest)["index"]["media"]["path"]',
    'with open(os.path.join(folder, index), encoding="utf-8") as lines:',
    '    packed = {entry.get("path", entry["sha256"]): entry for entry in map(json.loads, lines)}',
    "",
    "def unpack(entry):",
    '    with open(os.path.join(folder, entry["archive"]), "rb") as archive:',
    '        archive.seek(entry["offset"])',
    '        return io.BytesIO(archive.read(entry["bytes"]))',
  ],
  file: "unpack(packed[item])",
  needsFolder: true,
}

const fromFiles = (prefix: string): Opening => ({
  imports: ["import os"],
  lines: [],
  file: `os.path.join(folder, ${prefix ? `item.removeprefix(${pythonText(prefix)})` : "item"})`,
  needsFolder: true,
})

/** The first row may have no image. */
const definingImages = (body: ReadonlyArray<string>): string[] => [
  "",
  "def images_of(row):",
  ...body.map((statement) => `    ${statement.replaceAll("\n", "\n    ")}`),
  "",
  "images = next(filter(None, map(images_of, rows)), [])  # Of the first row that has any.",
]

const withPillow = (listed: PythonCode, { imports, lines, file, needsFolder }: Opening): Statements => ({
  imports: [...imports, ...(listed.imports ?? []), "from PIL import Image"],
  lines: [
    ...lines,
    ...definingImages([`items = ${listed.expression}`, `return [Image.open(${file}) for item in items]`]),
  ],
  needsFolder,
})

/** For columns that `datasets` decodes itself. */
function fromImageColumns(manifest: Manifest, listed: PythonCode): Statements {
  const taking = definingImages([`return ${listed.expression}`])
  if (manifest.media.mode === "embed") return { imports: [], lines: taking }
  if (prefixOf(manifest) === "") {
    const entering = "os.chdir(folder)  # The paths of images start there."
    return { imports: ["import os"], lines: [entering, ...taking], needsFolder: true }
  }
  const paths: PythonCode = { imports: ["import datasets"], expression: '[image["path"] for image in row["images"]]' }
  const undecoded = 'rows = rows.cast_column("images", datasets.Sequence(datasets.Image(decode=False)))'
  return withPillow(paths, { ...fromFiles(prefixOf(manifest)), lines: [undecoded] })
}

function openingImages(manifest: Manifest): Statements {
  const mode = manifest.media.mode as MediaMode
  if (manifest.media.distinct === 0 || mode === "reference") return { imports: [], lines: [] }
  const form = hasImageColumns(manifest) ? "decoded" : mode
  const listed = exporterNamed(manifest.target).imagesInPython?.(form) ?? { expression: 'row["images"]' }
  if (form === "decoded") return fromImageColumns(manifest, listed)
  if (form === "embed") return withPillow(listed, FROM_BYTES)
  return withPillow(listed, manifest.archives.length > 0 ? FROM_ARCHIVES : fromFiles(prefixOf(manifest)))
}

function noteFor({ media }: Manifest, { needsFolder }: Statements): string | false {
  if (needsFolder)
    return "The rows only name their media, which `load_dataset` does not fetch. So download the folder first."
  return (
    media.mode === "reference" &&
    media.distinct > 0 &&
    "This repository holds no media. To fetch it from the sources, give the repository to `trajmill convert`."
  )
}

/** Markdown that loads the dataset from its repository. */
export function loadingText(manifest: Manifest, first: FirstRows, place: Repository): string {
  const images = openingImages(manifest)
  const rows = readingRows(manifest, first, images.needsFolder ? "folder" : place)
  const download: Statements = { imports: [IMPORT_DOWNLOAD], lines: [`folder = ${downloadInPython(place)}`] }
  const all = rows.needsFolder ? [download, rows, images] : [rows, images]
  const imports = [...new Set(all.flatMap((statements) => statements.imports))].sort()
  return paragraphs(
    noteFor(manifest, images),
    fenced("python", [
      ...imports.filter((line) => line.startsWith("import")),
      ...imports.filter((line) => line.startsWith("from")),
      "",
      ...all.flatMap(({ lines }) => lines),
    ]),
  )
}
