import type { AnyTask } from "@trajmill/engine/task"
import { directoryTask } from "@trajmill/media/directory"
import { hashTask } from "@trajmill/store/hashes"
import { mendTask } from "./media/mend-task.ts"
import { picturesTask } from "./media/pictures.ts"
import { mediaTask } from "./media/task.ts"
import { passTask } from "./pass/task.ts"
import { rowsTask } from "./read/task.ts"
import { packTask } from "./sinks/archives.ts"
import { copyTask } from "./sinks/files.ts"
import { joinIndexTask } from "./write/index-parts.ts"
import { joinShardTask } from "./write/join-task.ts"
import { rowIndexTask } from "./write/row-index.ts"
import { summaryTask } from "./write/summary-index.ts"
import { shardTask } from "./write/task.ts"

/** Every kind of work that a thread or a cluster's worker can be sent. */
const TASKS: ReadonlyArray<AnyTask> = [
  directoryTask,
  rowsTask,
  mediaTask,
  passTask,
  mendTask,
  picturesTask,
  shardTask,
  joinShardTask,
  rowIndexTask,
  summaryTask,
  joinIndexTask,
  copyTask,
  packTask,
  hashTask,
]

export const taskNamed = (name: string): AnyTask => TASKS.find((task) => task.name === name) as AnyTask
