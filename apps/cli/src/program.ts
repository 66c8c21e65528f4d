import { VERSION } from "@trajmill/engine/version"
import { Command, CommanderError } from "commander"
import { addConvert } from "./commands/convert.ts"
import { addDemo } from "./commands/demo.ts"
import { addDiff } from "./commands/diff.ts"
import { EXIT } from "./commands/perform.ts"
import { addPublish } from "./commands/publish.ts"
import { addRun } from "./commands/run.ts"
import { shortenHelp } from "./commands/short-help.ts"
import { addStats } from "./commands/stats.ts"
import { addValidate } from "./commands/validate.ts"
import { addVerify } from "./commands/verify.ts"
import { addView } from "./commands/view.ts"
import { addWorker } from "./commands/worker.ts"
import { printable } from "./terminal/text.ts"

const COMMANDS = [
  addConvert,
  addValidate,
  addRun,
  addVerify,
  addPublish,
  addDiff,
  addStats,
  addView,
  addWorker,
  addDemo,
]

export function createProgram({ hasShortHelp }: { readonly hasShortHelp: boolean }): Command {
  const program = new Command("trajmill")
    .description("Turns visual tool-use datasets into validated, training-ready shards that store each image once.")
    .version(VERSION)
    .addHelpText(
      "afterAll",
      "\nExit status: 0 done, 1 the data failed a check, 2 wrong usage, 3 the run could not go on.",
    )
    .configureOutput({ outputError: (text, write) => write(printable(text)) })
    .showHelpAfterError("Add -h for examples, or --help for every option.")
    .exitOverride()
  for (const add of COMMANDS) add(program)
  if (hasShortHelp) for (const command of [program, ...program.commands]) shortenHelp(command)
  return program
}

export async function runProgram(argv: ReadonlyArray<string>): Promise<void> {
  // A reader such as `head` may leave early, and the run's outcome stands.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") process.exitCode = EXIT.cannotGoOn
    })
  }
  const program = createProgram({ hasShortHelp: argv.includes("-h") })
  try {
    await program.parseAsync(argv)
  } catch (cause) {
    if (!(cause instanceof CommanderError)) throw cause
    process.exitCode = cause.exitCode === 0 ? 0 : EXIT.usage
  }
}
