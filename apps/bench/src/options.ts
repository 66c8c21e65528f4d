import { tmpdir } from "node:os"
import { resolve } from "node:path"
import { parseArgs } from "node:util"
import { DATASETS } from "@trajmill/testkit/snapshots"
import { PEERS } from "./contestants.ts"

export const USAGE = `Usage: npm run bench -- [options]

Writes invented snapshots, times trajmill and its peers on each, and prints a Markdown table.

  --preset NAME          bench: about 1 GB a dataset (default); counts: the published row counts with tiny images;
                         rows: a million small rows with no media; recipes: steps, a holdout and no duplicates
  --scale N              multiply the preset's size (default 1)
  --runs N               runs of each contestant; figures are medians (default 3)
  --dir SCRATCH          where to write; needs about three times one snapshot (default: the temporary folder)
  --only NAME            one of ${DATASETS.join(", ")}
  --peers a,b            any of ${PEERS.join(", ")} (default: all; '' for none)
  --python PATH          runs the script and datasets peers (default python3)
  --product 'COMMAND'    time this shell command as the product; {source} and {out} become quoted paths`

export class UsageError extends Error {}

function oneOf<Choice extends string>(flag: string, value: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((candidate) => candidate === value)
  if (!choice) throw new UsageError(`--${flag} takes ${choices.join(", ")}, not "${value}"`)
  return choice
}

function positive(flag: string, text: string, kind: "number" | "integer"): number {
  const value = Number(text)
  if (value > 0 && (kind === "integer" ? Number.isInteger(value) : Number.isFinite(value))) return value
  throw new UsageError(`--${flag} takes a positive ${kind}, not "${text}"`)
}

function readFlags(args: string[]) {
  const text = { type: "string" } as const
  const texts = {
    preset: text,
    scale: text,
    runs: text,
    dir: text,
    only: text,
    peers: text,
    python: text,
    product: text,
  }
  try {
    return parseArgs({ args, options: { ...texts, help: { type: "boolean", short: "h" } } }).values
  } catch (error) {
    throw new UsageError((error as Error).message)
  }
}

export function parseOptions(args: string[]) {
  const flags = readFlags(args)
  // npm moves to the package's root before it runs a script; paths are meant from where the user was.
  const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? ".", path)
  const python = flags.python ?? "python3"
  const peers = new Set(flags.peers?.split(",").filter(Boolean) ?? PEERS)
  if (flags.product !== undefined && flags.preset === "recipes")
    throw new UsageError("--product cannot run the recipes, which are in trajmill's steps")
  return {
    help: flags.help ?? false,
    preset: oneOf("preset", flags.preset ?? "bench", ["bench", "counts", "rows", "recipes"]),
    scale: positive("scale", flags.scale ?? "1", "number"),
    runs: positive("runs", flags.runs ?? "3", "integer"),
    dir: fromCaller(flags.dir ?? tmpdir()),
    datasets: flags.only === undefined ? DATASETS : [oneOf("only", flags.only, DATASETS)],
    peers: [...peers].map((peer) => oneOf("peers", peer, PEERS)),
    python: python.includes("/") ? fromCaller(python) : python,
    product: flags.product,
  }
}

export type Options = ReturnType<typeof parseOptions>
