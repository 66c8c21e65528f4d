import { execFileSync } from "node:child_process"
import { join } from "node:path"
import { writeSnapshot } from "@trajmill/testkit/snapshots"
import { type Contestant, product, trajmill } from "./contestants.ts"
import type { Options } from "./options.ts"
import { writeSmallRows } from "./small-rows.ts"

/** One source, and those who convert it. The first is the one that the others are compared with. */
export interface Heat {
  readonly name: string
  /** Writes the source in a folder, and gives the contestants their places. */
  prepare(folder: string): Promise<{ rows: number; source: string; contestants: Contestant[] }>
}

const on = (source: string, { name, command }: Contestant): Contestant => ({ name, source, command })

const snapshotHeat = (
  dataset: Options["datasets"][number],
  preset: "bench" | "counts",
  options: Options,
  peers: Contestant[],
): Heat => ({
  name: dataset,
  async prepare(folder) {
    const source = join(folder, dataset)
    const { rows } = await writeSnapshot(dataset, source, { preset, scale: options.scale })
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

const smallRowsHeat = (options: Options, peers: Contestant[]): Heat => ({
  name: "small rows",
  async prepare(folder) {
    const [rows, lines, array] = [Math.round(1e6 * options.scale), join(folder, "lines"), join(folder, "array")]
    writeSmallRows(join(lines, "rows.jsonl"), rows, "lines")
    writeSmallRows(join(array, "rows.json"), rows, "array")
    const ours = (name: string, ...flags: string[]) => trajmill(name, "--to", "ms-swift", ...flags)
    const others = [
      on(array, ours("trajmill, from one JSON array")),
      ours("trajmill --dedup-rows --holdout --shuffle", "--dedup-rows", "--holdout", "val=5%", "--shuffle"),
    ]
    const contestants =
      options.product === undefined ? [ours("trajmill"), ...peers, ...others] : [product(options.product), ...peers]
    return { rows, source: lines, contestants }
  },
})

export function heatsOf(options: Options, peers: Contestant[]): Heat[] {
  const { preset, datasets } = options
  if (preset === "rows") return [smallRowsHeat(options, peers)]
  return datasets.map((dataset) => snapshotHeat(dataset, preset, options, peers))
}
