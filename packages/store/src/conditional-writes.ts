import { fileError } from "@trajmill/io/errors"
import { displayUri } from "@trajmill/io/open/storages"
import { TEMPORARY } from "@trajmill/io/storage/local"
import type { Storage } from "@trajmill/io/storage/storage"

const TRIAL = `${TEMPORARY}/conditional-write`

/**
 * Tries the writes that the commit will make, so that a server which refuses them stops a run before its uploads.
 * Says whether the server also heeds their conditions.
 */
export async function tryConditionalWrites(storage: Storage): Promise<boolean> {
  const write = (text: string, version: string | undefined) => storage.replace(TRIAL, Buffer.from(text), version)
  try {
    const created = await write("first", undefined)
    const version = (await storage.stat(TRIAL))?.version
    if (!(created && (await write("second", version)))) {
      throw fileError(
        displayUri(storage.uri),
        "the server refuses conditional writes whose condition holds, and trajmill needs them.",
      )
    }
    return !(await write("over another", undefined)) && !(await write("over a newer one", version))
  } finally {
    await storage.remove([TRIAL])
  }
}
