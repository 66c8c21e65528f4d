import type { Command } from "commander"

// `-h` shows what most runs need, and `--help` every option.

interface ShortHelp {
  readonly examples: ReadonlyArray<string>
  /** Without them, it lists all. */
  readonly flags?: ReadonlyArray<string>
}

const CHOOSING = ["--transform", "--where", "--exclude-ids", "--max-tokens", "--holdout", "--sample"]

const SHORT_HELP: Readonly<Record<string, ShortHelp>> = {
  trajmill: { examples: ["demo", "convert OpenVisTool-42K --to ms-swift --out sft", "convert -h"] },
  convert: {
    flags: ["--out", "--to", "--vision-model", "--split-by", "--media", ...CHOOSING, "--dry-run"],
    examples: [
      "convert OpenVisTool-42K --out dataset --split-by domain",
      "convert dataset mine.jsonl --to ms-swift --holdout test=5% --out sft",
      "convert dataset --join judge=scores.csv --where 'judge.score >= 0.7' --out good",
      "convert dataset --transform fix.py --sample 20 --to plain --out try",
    ],
  },
  validate: {
    flags: ["--for", "--read", "--check-media", ...CHOOSING, "--json"],
    examples: ["validate mine.jsonl", "validate VC-Tooler-SFT --for llama-factory --max-tokens 8192"],
  },
  run: {
    flags: ["--dry-run", "--schema", "--workers", "--cache-dir", "--json"],
    examples: ["run", "run recipe.yaml --dry-run"],
  },
  stats: {
    flags: ["--html", "--for", "--tokenizer", "--max-pixels", "--skip-media", "--json"],
    examples: ["stats dataset", "stats OpenVisTool-42K --for ms-swift --tokenizer Qwen3-VL-8B-Instruct"],
  },
  view: {
    flags: ["--marks", "--transform", "--read", "--port"],
    examples: ["view dataset", "view dataset --marks marks.jsonl", "view recipe.yaml"],
  },
  verify: { examples: ["verify dataset", "verify dataset --full --repair"] },
  diff: { examples: ["diff last-week today", "diff last-night dataset --save --markdown"] },
  publish: { examples: ["publish dataset hf://datasets/OWNER/NAME --dry-run"] },
  worker: {
    examples: ["worker --cluster localhost:7233", "worker --cluster localhost:7233 --workers 8 --allow-scripts"],
  },
  demo: { examples: ["demo", "demo --out /tmp/trajmill-demo"] },
}

/** Makes the command's help the short form. */
export function shortenHelp(command: Command): void {
  const { flags, examples = [] } = SHORT_HELP[command.name()] ?? {}
  const hidden = command.options.filter(({ long = "" }) => flags && !flags.includes(long))
  for (const option of command.options) option.helpGroup("Options:").hideHelp(hidden.includes(option))
  if (examples.length > 0)
    command.addHelpText("after", ["\nExamples:", ...examples.map((words) => `  trajmill ${words}`)].join("\n"))
  if (hidden.length > 0) command.addHelpText("after", `\n--help lists ${hidden.length} more options.`)
}
