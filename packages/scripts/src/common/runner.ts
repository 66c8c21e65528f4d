/** The first time that a script looked at a path in this way, or wrote it. `names` is null for no folder. */
export type FileEvent =
  | { readonly kind: "file" | "database"; readonly path: string; readonly stamp: string }
  | { readonly kind: "module"; readonly path: string; readonly stamp: string }
  | { readonly kind: "listing"; readonly path: string; readonly names: ReadonlyArray<string> | null }
  | { readonly kind: "written"; readonly path: string }

/** What tells whether a script remembers rows. */
export interface MemorySigns {
  /** What the script says of itself. */
  readonly declared: boolean | null
  /** The name of a variable that is no longer as it was after loading. */
  readonly changed: string | null
  /** It has drawn from its language's own random numbers. */
  readonly hasDrawn: boolean
}

export interface RunnerOptions {
  /** The function that a Python script defines. JavaScript has a default export, or `readFile` for `READ_FILE`. */
  readonly functionName: string
  /**
   * Set where the script gets only some of the rows. Once it is known to remember them it is not called any more, and
   * its answers mean nothing.
   */
  readonly watchesMemory?: boolean
  /** With it, the script starts on each call as that comes, and its owner sends at most this many at once. */
  readonly concurrency?: number
}

/** What a running script tells its host. `call` is the number that a request came with. */
export type Report =
  | { readonly type: "loaded" }
  | { readonly type: "mistake"; readonly message: string }
  | { readonly type: "answer"; readonly call: number; readonly answer: Answer }
  | { readonly type: "review"; readonly call: number; readonly signs: MemorySigns }
  /** It comes before each review, with a `concurrency` before an answer, and when the script ends. */
  | { readonly type: "files"; readonly events: ReadonlyArray<FileEvent> }
  | { readonly type: "read"; readonly call: number; readonly partJson: string }
  /** `how` completes a sentence that starts with the script's name. */
  | { readonly type: "ended"; readonly how: string }

export type MediaReply = { readonly bytes: Uint8Array } | { readonly error: string }

/** A process or thread that runs one script. It never keeps its owner alive, except while it is being stopped. */
export interface Runner {
  call(call: number, json: string): void
  review(call: number): void
  giveMedia(call: number, reply: MediaReply): void
  /** An idle script is given a moment to flush its files. */
  stop(state: "idle" | "busy"): Promise<void>
}

export type StartRunner = (report: (report: Report) => void) => Runner

const GRACE_MILLISECONDS = 2000

/** Waits for `event`, but not for ever, and keeps the thread alive meanwhile. */
export async function withinGrace(event: Promise<unknown>): Promise<void> {
  await new Promise<void>((resolve) => {
    const timer = setTimeout(resolve, GRACE_MILLISECONDS)
    void event.then(() => {
      clearTimeout(timer)
      resolve()
    })
  })
}

/** In `row`, which is the JSON of a row or of a list of rows, `{"$bytes":N}` stands for `blobs[N]`. */
export type Answer = { row: string; blobs: Uint8Array[] } | { reason: string } | Failure

/** An exception's text can hold a path or a key. `published` has only the place and the kind of the failure. */
export type Failure = { failure: string; published: string }
