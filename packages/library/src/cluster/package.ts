import { readFileSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { sha256 } from "@trajmill/engine/digest"
import { VERSION } from "@trajmill/engine/version"
import { fileError, reasonOf } from "@trajmill/io/errors"

// The package's own code ships with trajmill, and is tiny. What it depends on does not.
const FOLDER = new URL("../packages/temporal/", import.meta.url)

interface Modules {
  submitter: typeof import("@trajmill/temporal/submitter")
  worker: typeof import("@trajmill/temporal/worker")
}

export async function loadTemporal<Name extends keyof Modules>(name: Name): Promise<Modules[Name]> {
  try {
    return await import(new URL(`dist/${name}.js`, FOLDER).href)
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") {
      throw fileError("--cluster", `Temporal's SDK does not load on this machine (${reasonOf(cause)}).`)
    }
    const folder = fileURLToPath(FOLDER).slice(0, -1)
    const quoted = process.platform === "win32" ? `"${folder}"` : `'${folder.replaceAll("'", "'\\''")}'`
    const command = `npm install --omit=dev --prefix ${quoted}`
    throw fileError(
      "--cluster",
      `needs Temporal's SDK, which is large and so installed apart. Install it with:\n  ${command}`,
    )
  }
}

/** Two builds of one release can differ too. The threads' program names its chunks by their hashes, so it covers all. */
export const buildOf = (script: URL): string => `${VERSION}+${sha256(readFileSync(script)).slice(0, 8)}`

export const clusterError = (address: string, cause: unknown) => fileError(`The cluster at ${address}`, reasonOf(cause))
