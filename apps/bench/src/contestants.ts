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

const PYTHON_PEERS = {
  script: { file: "tuned_script.py", modules: ["pyarrow", "PIL"] },
  datasets: { file: "hugging_face.py", modules: ["datasets", "PIL"] },
}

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
  const { status, stdout } = spawnSync(python, ["-c", probe, ...PYTHON_PEERS[name].modules], { encoding: "utf8" })
  if (status !== 0) return `${python} does not run`
  const missing = stdout.trim().replace("PIL", "pillow")
  return missing ? `${python} lacks ${missing}` : undefined
}

export function peer(name: PeerName, python: string, onSmallRows: boolean): Contestant {
  const program: Command =
    name === "floor"
      ? [process.execPath, fromBundle("floor.js")]
      : [python, fromBundle(`../peers/${onSmallRows ? "small_rows.py" : PYTHON_PEERS[name].file}`)]
  return { name, command: (source, out) => [...program, source, out] }
}
