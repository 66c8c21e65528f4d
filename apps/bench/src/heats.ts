import { execFileSync } from "node:child_process"
import { join } from "node:path"
import { writeSnapshot } from "@trajmill/testkit/snapshots"
import { type Contestant, type Programs, peersFor, product, recipeFile, trajmill } from "./contestants.ts"
import type { Options } from "./options.ts"
import { writeSmallRows } from "./small-rows.ts"

/** One source, and those who convert it. The first is the one that the others are compared with. */
export interface Heat {
  readonly name: string
  /** Writes the source in a folder, and gives the contestants their places. */
  prepare(folder: string): Promise<{ rows: number; source: string; contestants: Contestant[] }>
}

const on = (source: string, { name, command }: Contestant): Contestant => ({ name, source, command })

const peersOf = ({ peers, python }: Options, programs: Programs): Contestant[] => peersFor(programs, peers, python)

const snapshotHeat = (dataset: Options["datasets"][number], preset: "bench" | "counts", options: Options): Heat => ({
  name: dataset,
  async prepare(folder) {
    const source = join(folder, dataset)
    const { rows } = await writeSnapshot(dataset, source, { preset, scale: options.scale })
    const peers = peersOf(options, { floor: "floor.js", script: "tuned_script.py", datasets: "hugging_face.py" })
    const contestants = [product(options.product), ...peers]
    if (options.product !== undefined) return { rows, source, contestants }
    if (dataset === "openvistool") contestants.push(trajmill("trajmill --link hard", "--link", "hard"))
    if (dataset === "onesearch") {
      const canonical = join(folder, "canonical")
      const [program, ...words] = trajmill("").command(source, canonical)
      execFileSync(program, words, { stdio: "ignore" })
      contestants.push(on(canonical, trajmill("its output, --to verl --link hard", "--to", "verl", "--link", "hard")))
    }
    return { rows, source, contestants }
  },
})

const smallRowsHeat = (options: Options): Heat => ({
  name: "small rows",
  async prepare(folder) {
    const rows = Math.round(1e6 * options.scale)
    const lines = join(folder, "lines")
    const array = join(folder, "array")
    writeSmallRows(join(lines, "rows.jsonl"), rows, "lines")
    writeSmallRows(join(array, "rows.json"), rows, "array")
    const ours = (name: string, ...flags: string[]) => trajmill(name, "--to", "ms-swift", ...flags)
    const peers = peersOf(options, { datasets: "small_rows.py" })
    const others = [
      on(array, ours("trajmill, from one JSON array")),
      ours("trajmill --dedup-rows --holdout --shuffle", "--dedup-rows", "--holdout", "val=5%", "--shuffle"),
    ]
    const contestants =
      options.product === undefined ? [ours("trajmill"), ...peers, ...others] : [product(options.product), ...peers]
    return { rows, source: lines, contestants }
  },
})

const RECIPE_ROWS = 200_000
/** Of OpenVisTool's published count, 10,000 rows. */
const RECIPE_SHARE = 10_000 / 42_048

function recipeHeats(options: Options): Heat[] {
  const ours = (name: string, steps: string, ...flags: string[]): Contestant =>
    trajmill(name, "--to", "ms-swift", "--holdout", "test=5%", "--transform", recipeFile(steps), ...flags)
  const script = peersOf(options, { script: "recipe_script.py" })
  const onSmallRows = (name: string, contestants: Contestant[]): Heat => ({
    name,
    async prepare(folder) {
      const rows = Math.round(RECIPE_ROWS * options.scale)
      writeSmallRows(join(folder, "rows.jsonl"), rows, "lines")
      return { rows, source: folder, contestants }
    },
  })
  const choosing = ["--dedup-rows", "--shuffle", "--where", "turns > 1", "--max-tokens", "4096"]
  return [
    onSmallRows("four steps", [
      ours("trajmill", "small-rows.yaml", "--dedup-rows"),
      ...script,
      ours("trajmill --shuffle --where --max-tokens", "small-rows.yaml", ...choosing),
    ]),
    onSmallRows("a Python function", [
      ours("trajmill", "small_rows.py"),
      ...peersOf(options, { datasets: "recipe_datasets.py" }),
    ]),
    {
      name: "openvistool, six steps",
      async prepare(folder) {
        const scale = RECIPE_SHARE * options.scale
        const { rows } = await writeSnapshot("openvistool", folder, { preset: "counts", scale })
        return { rows, source: folder, contestants: [ours("trajmill", "openvistool.yaml", "--dedup-rows"), ...script] }
      },
    },
  ]
}

export function heatsOf(options: Options): Heat[] {
  const { preset, datasets } = options
  if (preset === "rows") return [smallRowsHeat(options)]
  if (preset === "recipes") return recipeHeats(options)
  return datasets.map((dataset) => snapshotHeat(dataset, preset, options))
}
