import { spawnSync } from "node:child_process"
import { fileURLToPath } from "node:url"
import type { Command } from "./measure.ts"

export const PEERS = ["floor", "script", "datasets"] as const
export type PeerName = (typeof PEERS)[number]

export interface Contestant {
  readonly name: string
  /** Set if it converts another folder than the others do. */
  readonly source?: string
  readonly command: (source: string, out: string) => Command
}

const fromBundle = (path: string) => fileURLToPath(new URL(path, import.meta.url))

export const CLI = fromBundle("../../../dist/cli.js")

const MODULES_NEEDED = { script: ["pyarrow", "PIL"], datasets: ["datasets", "PIL"] }

export const recipeFile = (name: string): string => fromBundle(`../recipes/${name}`)

export const trajmill = (name: string, ...flags: string[]): Contestant => ({
  name,
  command: (source, out) => [process.execPath, CLI, "convert", source, "--out", out, "--workers", "2", ...flags],
})

export function product(shellCommand: string | undefined): Contestant {
  if (shellCommand === undefined) return trajmill("trajmill")
  const script = shellCommand.replaceAll("{source}", () => '"$1"').replaceAll("{out}", () => '"$2"')
  return { name: "product", command: (source, out) => ["sh", "-c", script, "sh", source, out] }
}

/** Says why the peer cannot run with this Python, if it cannot. */
export function obstacleTo(name: PeerName, python: string): string | undefined {
  if (name === "floor") return undefined
  const probe = "import sys, importlib.util as u; print(*(m for m in sys.argv[1:] if not u.find_spec(m)), sep=', ')"
  const { status, stdout } = spawnSync(python, ["-c", probe, ...MODULES_NEEDED[name]], { encoding: "utf8" })
  if (status !== 0) return `${python} does not run`
  const missing = stdout.trim().replace("PIL", "pillow")
  return missing ? `${python} lacks ${missing}` : undefined
}

/** By peer, the file of the program that it runs in a heat. A peer without one sits the heat out. */
export type Programs = Partial<Record<PeerName, string>>

export const peersFor = (programs: Programs, available: ReadonlyArray<PeerName>, python: string): Contestant[] =>
  available.flatMap((name) => {
    const file = programs[name]
    if (file === undefined) return []
    const program: Command = file.endsWith(".py")
      ? [python, "-B", fromBundle(`../peers/${file}`)]
      : [process.execPath, fromBundle(file)]
    return { name, command: (source, out) => [...program, source, out] }
  })
