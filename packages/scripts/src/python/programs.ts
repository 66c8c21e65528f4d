import answers from "./program/answers.py" with { type: "text" }
import calling from "./program/calling.py" with { type: "text" }
import channel from "./program/channel.py" with { type: "text" }
import file_watch from "./program/file_watch.py" with { type: "text" }
import find_imports from "./program/find_imports.py" with { type: "text" }
import loading from "./program/loading.py" with { type: "text" }
import media from "./program/media.py" with { type: "text" }
import memory from "./program/memory.py" with { type: "text" }
import places from "./program/places.py" with { type: "text" }
import process from "./program/process.py" with { type: "text" }
import randomness from "./program/randomness.py" with { type: "text" }
import serve from "./program/serve.py" with { type: "text" }
import start from "./program/start.py" with { type: "text" }
import variables from "./program/variables.py" with { type: "text" }

/** The modules that have a `main`. */
export type Program = "serve" | "find_imports"

export const START: string = start

const MODULES = {
  answers,
  calling,
  channel,
  file_watch,
  find_imports,
  loading,
  media,
  memory,
  places,
  process,
  randomness,
  serve,
  variables,
}

/** The text of each module by its name, as start.py reads it. */
export const modulesAsJson = (): string => JSON.stringify(MODULES)
