import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process"
import { ScriptMistake } from "../common/errors.ts"

export const interpreter = (): string => process.env.TRAJMILL_PYTHON || "python3"

export const unusableInterpreter = (scriptName: string, problem: string): ScriptMistake =>
  new ScriptMistake(
    `${scriptName}: cannot be run with ${interpreter()} (${problem}). Set TRAJMILL_PYTHON to the path of Python 3.8 or later.`,
  )

/** Leaves only the standard library importable, so that a user's `json.py` cannot stand in for ours. */
const PRELUDE = `# trajmill
import sys
if sys.version_info < (3, 8):
    sys.exit("it is Python %d.%d" % sys.version_info[:2])
if sys.path[0] == "":
    del sys.path[0]
import os

STANDARD_FOLDER = os.path.dirname(os.__file__)
STANDARD_NAMES = ("lib-dynload", "DLLs", "python%d%d.zip" % sys.version_info[:2])
STANDARD_PATH = [path for path in sys.path if path == STANDARD_FOLDER or os.path.basename(path) in STANDARD_NAMES]
INSTALLED_PATH = [path for path in sys.path if path not in STANDARD_PATH]
sys.path[:] = STANDARD_PATH
import importlib.machinery


def is_standard(name):
    return name in sys.builtin_module_names or importlib.machinery.PathFinder.find_spec(name, STANDARD_PATH) is not None
`

export const spawnPython = (program: string, args: ReadonlyArray<string>, options: SpawnOptions): ChildProcess =>
  spawn(interpreter(), ["-u", "-X", "utf8", "-c", PRELUDE + program, ...args], {
    ...options,
    // The order of a set of strings must be the same in every worker and run.
    env: { ...process.env, PYTHONHASHSEED: process.env.PYTHONHASHSEED || "0" },
    windowsHide: true,
  })
