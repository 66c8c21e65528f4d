import { setMaxListeners } from "node:events"

// Enough to free a lock and abort uploads, and well within the ten seconds after which Docker kills.
const CLEAN_UP_MS = 3000

/** A wait for the network was ended because the run is stopping. It says nothing about any file. */
export class Cancelled extends Error {}

function controllerForMany() {
  const controller = new AbortController()
  setMaxListeners(0, controller.signal)
  return controller
}

/** Ends the network waits of one run. Each request, and each pause before one, takes `signal` as it begins. */
export class Cancellation {
  private controller = controllerForMany()

  get signal(): AbortSignal {
    return this.controller.signal
  }

  /** Ends the waits under way. Later ones, with which the run cleans up, share a few seconds. */
  cancel(): void {
    const ended = this.controller
    const cleanUp = controllerForMany()
    this.controller = cleanUp
    setTimeout(() => cleanUp.abort(new Cancelled()), CLEAN_UP_MS).unref()
    ended.abort(new Cancelled())
  }
}
