import { statfsSync } from "node:fs"
import { arch, availableParallelism, cpus, release, totalmem, type } from "node:os"
import type { RaceResult } from "./race.ts"

const FILE_SYSTEMS = new Map([
  [0xef53, "ext4"],
  [0x58465342, "XFS"],
  [0x9123683e, "Btrfs"],
  [0x794c7630, "overlayfs"],
  [0x01021994, "tmpfs, so no disk was measured"],
])

const figure = (value: number, decimals: number) => (Number.isFinite(value) ? value.toFixed(decimals) : "n/a")
const tableRow = (cells: readonly string[]) => `| ${cells.join(" | ")} |`

export function tableHeader(productName: string): string {
  const figures = ["Wall s", "CPU s", "Main thread", "MB/s", "Peak MB", "MB written", `${productName}'s time ÷ this`]
  return [
    tableRow(["Snapshot", "Contestant", ...figures]),
    tableRow(["---", "---", ...figures.map(() => "---:")]),
  ].join("\n")
}

/** The first standing is the product's. */
export function tableRows(dataset: string, rows: number, { sourceBytes, standings }: RaceResult): string {
  const megabytes = sourceBytes / 1e6
  const productSeconds = standings[0]?.wallSeconds ?? Number.NaN
  const snapshot = `${dataset} (${rows.toLocaleString("en")} rows, ${Math.round(megabytes).toLocaleString("en")} MB)`
  const lines = standings.map(({ name, wallSeconds, cpuSeconds, mainSeconds, peakBytes, outBytes }, place) =>
    tableRow([
      place === 0 ? snapshot : "",
      name,
      figure(wallSeconds, 2),
      figure(cpuSeconds, 2),
      `${figure((100 * mainSeconds) / cpuSeconds, 0)}%`,
      figure(megabytes / wallSeconds, 0),
      figure(peakBytes / 1e6, 0),
      figure(outBytes / 1e6, 0),
      place === 0 ? "" : `${figure(productSeconds / wallSeconds, 2)}×`,
    ]),
  )
  return lines.join("\n")
}

export function describeMachine(scratch: string): string {
  const fileSystem = FILE_SYSTEMS.get(statfsSync(scratch).type)
  return [
    `${availableParallelism()} cores of ${cpus()[0]?.model.trim() ?? "an unknown processor"}`,
    `${figure(totalmem() / 1e9, 0)} GB of memory`,
    `${type()} ${release()} ${arch()}`,
    `Node ${process.versions.node}`,
    ...(fileSystem ? [`scratch on ${fileSystem}`] : []),
  ].join(", ")
}
