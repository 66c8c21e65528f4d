import { randomUUID } from "node:crypto"
import { Storages } from "@trajmill/io/open/storages"
import { mapAtOnce } from "@trajmill/io/storage/overlap"
import { listFiles, readAll, writeAll } from "@trajmill/io/storage/storage"
import { filesIn } from "@trajmill/testkit/hub/repository"
import { s3Environment, TEST_BUCKET } from "@trajmill/testkit/servers/external"
import { sha256 } from "./helpers.ts"

/** Points this process, and the programs that it starts, at the server. */
export const useS3 = (server) => Object.assign(process.env, s3Environment(server))

export const freshPrefix = (name = "out") => `s3://${TEST_BUCKET}/${randomUUID()}/${name}`

export const storageAt = (uri) => new Storages().open(uri)

export async function uploaded(folder) {
  const storage = await storageAt(freshPrefix("source"))
  await mapAtOnce(storage, Object.entries(filesIn(folder)), (file) => writeAll(storage, ...file))
  return storage.uri
}

/** As `hashesOf` gives for a folder. */
export async function hashesOn(uri) {
  const storage = await storageAt(uri)
  const files = (await listFiles(storage, "")).filter(({ path }) => !path.startsWith(".trajmill/"))
  return Object.fromEntries(
    await mapAtOnce(storage, files, async ({ path }) => [path, sha256(await readAll(storage, path))]),
  )
}
