import { type ChildProcess, type IOType, spawn } from "node:child_process"
import { ScriptMistake } from "../common/errors.ts"
import { modulesAsJson, type Program, START } from "./programs.ts"

export const interpreter = (): string => process.env.TRAJMILL_PYTHON || "python3"

export const unusableInterpreter = (scriptName: string, problem: string): ScriptMistake =>
  new ScriptMistake(
    `${scriptName}: cannot be run with ${interpreter()} (${problem}). Set TRAJMILL_PYTHON to the path of Python 3.8 or later.`,
  )

/** `outputs` are the descriptors from 1 on. */
export function spawnPython(
  program: Program,
  args: ReadonlyArray<string>,
  { outputs, detached }: { outputs: ReadonlyArray<IOType | number>; detached?: boolean },
): ChildProcess {
  const child = spawn(interpreter(), ["-u", "-X", "utf8", "-c", `# trajmill\n${START}`, program, ...args], {
    stdio: ["pipe", ...outputs],
    detached,
    // The order of a set of strings must be the same in every worker and run.
    env: { ...process.env, PYTHONHASHSEED: process.env.PYTHONHASHSEED || "0" },
    windowsHide: true,
  })
  // A broken pipe means that the process ended, and its exit says how.
  child.stdin?.on("error", () => child.stdin?.destroy()).end(modulesAsJson())
  return child
}
