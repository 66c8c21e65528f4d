import type { ImportedFile } from "./imported.ts"

/** What a running script tells its host. It answers calls one at a time, in order. */
export type Report =
  | { readonly type: "loaded" }
  | { readonly type: "mistake"; readonly message: string }
  | { readonly type: "answer"; readonly answer: Answer }
  | { readonly type: "imported"; readonly file: ImportedFile }
  | { readonly type: "read"; readonly partJson: string }
  /** `how` completes a sentence that starts with the script's name. */
  | { readonly type: "ended"; readonly how: string }

export type MediaReply = { readonly bytes: Uint8Array } | { readonly error: string }

/** A process or thread that runs one script. It never keeps its owner alive, except while it is being stopped. */
export interface Runner {
  call(json: string): void
  giveMedia(reply: MediaReply): void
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

/** In `row`, which is JSON text, `{"$bytes":N}` stands for `blobs[N]`. */
export type Answer = { row: string; blobs: Uint8Array[] } | { reason: string } | { failure: string }
