import { hash } from "node:crypto"
import type { OutgoingHttpHeaders } from "node:http"
import { isLarge, type Repository } from "./repository.ts"

export type Answer = readonly [status: number, headers?: OutgoingHttpHeaders, body?: string]

export const json = (status: number, value: unknown): Answer => [
  status,
  { "content-type": "application/json" },
  JSON.stringify(value),
]
export const refused = (status: number, error: string): Answer => json(status, { error })

/** The write side of the Hub: Git LFS with the Hub's own multipart transfer, and commits. */
export class Uploads {
  /** A larger file goes up in parts. */
  partBytes = 16_000_000
  private readonly blobs = new Map<string, Buffer>()
  private readonly parts = new Map<string, Buffer>()

  preupload(body: Buffer): Answer {
    const { files } = JSON.parse(body.toString()) as { files: { path: string; size: number }[] }
    return json(200, {
      files: files.map(({ path, size }) => ({ path, uploadMode: isLarge(path, size) ? "lfs" : "regular" })),
    })
  }

  /** Gives no address for content that it has. */
  batch(body: Buffer, addressOf: (oid: string, part: number) => string, endpoint: string): Answer {
    const { objects } = JSON.parse(body.toString()) as { objects: { oid: string; size: number }[] }
    const uploadOf = (oid: string, size: number) => {
      if (size <= this.partBytes) return { href: addressOf(oid, 0) }
      const numbers = Array.from({ length: Math.ceil(size / this.partBytes) }, (_, at) => at + 1)
      const parts = numbers.map((part) => [String(part).padStart(5, "0"), addressOf(oid, part)])
      const header = { chunk_size: String(this.partBytes), ...Object.fromEntries(parts) }
      return { href: `${endpoint}/api/complete_multipart`, header }
    }
    const actionsOf = (oid: string, size: number) => (this.blobs.has(oid) ? undefined : { upload: uploadOf(oid, size) })
    return json(200, { objects: objects.map(({ oid, size }) => ({ oid, size, actions: actionsOf(oid, size) })) })
  }

  /** Part 0 is the whole. */
  put(oid: string, part: number, content: Buffer): Answer {
    if (part === 0) return this.keep(oid, content)
    const etag = `"${hash("md5", content)}"`
    this.parts.set(`${oid} ${part} ${etag}`, content)
    return [200, { etag }]
  }

  complete(body: Buffer): Answer {
    const { oid, parts } = JSON.parse(body.toString()) as { oid: string; parts: { partNumber: number; etag: string }[] }
    const contents = parts.flatMap(({ partNumber, etag }) => this.parts.get(`${oid} ${partNumber} ${etag}`) ?? [])
    return this.keep(oid, Buffer.concat(contents))
  }

  private keep(oid: string, content: Buffer): Answer {
    if (hash("sha256", content) !== oid) return [400, {}, "<Error><Code>BadDigest</Code></Error>"]
    this.blobs.set(oid, content)
    return json(200, {})
  }

  commit(repository: Repository, branch: string, body: Buffer): Answer {
    const head = repository.at(branch)
    const contents = new Map([...(head?.files ?? [])].map(([path, { content }]) => [path, content]))
    for (const { key, value } of body
      .toString()
      .split("\n")
      .map((line) => JSON.parse(line))) {
      if (key === "header") {
        if (value.parentCommit && value.parentCommit !== head?.id)
          return refused(412, "A commit has happened since. Please refresh and try again.")
      } else if (key === "deletedFile") {
        if (!contents.delete(value.path)) return refused(404, `A file with the name "${value.path}" does not exist`)
      } else {
        const content = key === "file" ? Buffer.from(value.content, "base64") : this.blobs.get(value.oid)
        if (!content) return refused(400, "An LFS pointer pointed to a file that does not exist.")
        if (key === "file" && isLarge(value.path, content.length))
          return refused(400, `${value.path} must go through LFS.`)
        contents.set(value.path, content)
      }
    }
    const commitOid = repository.commit(Object.fromEntries(contents), branch)
    return json(200, { success: true, commitOid, commitUrl: `/commit/${commitOid}`, hookOutput: "" })
  }
}
