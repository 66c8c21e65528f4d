import { randomUUID } from "node:crypto"
import { ListMultipartUploadsCommand, PutObjectCommand } from "@aws-sdk/client-s3"
import { s3Environment, s3Server, TEST_BUCKET } from "@trajmill/testkit/servers/external"
import { type Relay, startRelay } from "@trajmill/testkit/servers/relay"
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest"
import { Storages } from "../src/open/storages.ts"
import { Cancellation } from "../src/storage/cancellation.ts"
import { Bucket } from "../src/storage/s3/bucket.ts"
import { copyObject } from "../src/storage/s3/copy.ts"
import { sizeOfPart } from "../src/storage/s3/upload.ts"
import { listFiles, readAll, type Storage, writeAll } from "../src/storage/storage.ts"
import { filled, noise, readsAsStorage, writesAsStorage } from "./storage-suite.ts"

const server = s3Server("the storage suite")

async function at(address: string) {
  const storages = new Storages()
  return storages.open(await storages.resolve(address))
}
const empty = () => at(`s3://${TEST_BUCKET}/${randomUUID()}/`)
const prefixOf = (storage: Storage) => storage.uri.split("/").at(-1)

async function uploadsIn(storage: Storage) {
  const query = new ListMultipartUploadsCommand({ Bucket: TEST_BUCKET, Prefix: prefixOf(storage) })
  const { Uploads = [] } = await (await Bucket.connect(TEST_BUCKET, new Cancellation())).about("", (s3) =>
    s3.send(query),
  )
  return Uploads.length
}

it("reads s3:// addresses as the AWS CLI does", async () => {
  const resolve = (address: string) => new Storages().resolve(address)
  expect(await resolve("s3://bucket/")).toBe("s3://bucket")
  expect(await resolve("S3://bucket/a b//100%/")).toBe("s3://bucket/a%20b/100%25")
  for (const address of ["s3://", "s3:///key", "s3://a b/c", "s3://bucket/../other"]) {
    await expect(resolve(address)).rejects.toThrow("s3://BUCKET[/PREFIX]")
  }
})

it("fits the largest object into the parts that an upload may have", () => {
  const sizes = Array.from({ length: 10_000 }, (_, index) => sizeOfPart(index))
  expect(sizes.reduce((sum, size) => sum + size)).toBeGreaterThan(5 * 2 ** 40)
  expect(Math.max(...sizes)).toBeLessThan(5 * 2 ** 30)
})

describe.skipIf(!server)("S3", () => {
  let relay: Relay
  beforeAll(async () => {
    relay = await startRelay(server)
  })
  beforeEach(() => {
    for (const [name, value] of Object.entries(s3Environment(relay.url))) vi.stubEnv(name, value)
    relay.fault = () => undefined
  })
  afterAll(() => relay.close())

  readsAsStorage(async (files) => filled(await empty(), files))
  writesAsStorage(empty)

  it("reads a small object with one request", async () => {
    const storage = await filled(await empty(), { image: noise(500_000) })
    relay.requests.length = 0
    expect((await readAll(storage, "image")).equals(noise(500_000))).toBe(true)
    expect(relay.requests).toHaveLength(1)
  })

  it("takes up a broken body where it stopped, and retries a busy server", async () => {
    const content = noise(3_000_000)
    const storage = await filled(await empty(), { file: content })
    relay.requests.length = 0
    relay.fault = () => (relay.requests.length === 2 ? { status: 503, code: "SlowDown" } : { breakAfter: 700_000 })
    expect((await readAll(storage, "file")).equals(content)).toBe(true)
    expect(relay.requests.at(-1)?.range).toMatch(/^bytes=2\d{6}-2999999$/)
  })

  it("never joins two versions of an object", async () => {
    const storage = await filled(await empty(), { file: noise(2_000_000) })
    const source = await storage.open("file")
    await writeAll(storage, "file", noise(2_000_000, "other"))
    await expect(source.read(1_500_000, 10)).rejects.toThrow(/file: changed while it was being read/)
  })

  it("aborts an upload one of whose parts is refused", async () => {
    const storage = await empty()
    relay.fault = ({ url }) => (url.includes("partNumber=2") ? { status: 403, code: "AccessDenied" } : undefined)
    await expect(writeAll(storage, "shard", noise(30_000_000))).rejects.toThrow(/shard: access is denied/)
    expect([await uploadsIn(storage), await listFiles(storage, "")]).toEqual([0, []])
  })

  it("drops the uploads that a killed writer left, below its own prefix only", async () => {
    const storage = await empty()
    const neighbour = await at(`${storage.uri}-2`)
    const [lost, kept] = [await storage.create("shard"), await neighbour.create("shard")]
    for (const sink of [lost, kept]) await sink.write(noise(9_000_000))
    expect(await uploadsIn(storage)).toBe(2)
    await storage.dropUnfinished?.("")
    await kept.finish()
    expect(await uploadsIn(storage)).toBe(0)
    expect(await neighbour.stat("shard")).toMatchObject({ size: 9_000_000 })
  })

  it("knows its own writes when their answers were lost", async () => {
    const storage = await empty()
    const loseFirst = (method: string, query: string) => {
      relay.fault = (request) => {
        if (request.method !== method || !request.url.includes(query)) return undefined
        relay.fault = () => undefined
        return "lose-answer"
      }
    }
    loseFirst("PUT", "manifest")
    expect(await storage.replace("manifest", Buffer.from("ours"), undefined)).toBe(true)
    loseFirst("POST", "uploadId=")
    await writeAll(storage, "shard", noise(9_000_000))
    expect((await readAll(storage, "shard")).equals(noise(9_000_000))).toBe(true)
  })

  it("copies a large object in parts", async () => {
    const content = noise(13_000_000)
    const storage = await filled(await empty(), { from: content })
    const prefix = prefixOf(storage)
    await copyObject(
      await Bucket.connect(TEST_BUCKET, new Cancellation()),
      `${prefix}/from`,
      `${prefix}/to`,
      content.length,
      6 << 20,
    )
    expect((await readAll(storage, "to")).equals(content)).toBe(true)
  })

  it("passes over the empty objects that consoles make for folders", async () => {
    const storage = await filled(await empty(), { "data/a": "a" })
    const bucket = await Bucket.connect(TEST_BUCKET, new Cancellation())
    await bucket.about(`${prefixOf(storage)}/data/`, (s3, target) =>
      s3.send(new PutObjectCommand({ ...target, Body: Buffer.alloc(0) })),
    )
    expect(await storage.children("data")).toEqual(["a"])
    expect((await listFiles(storage, "")).map(({ path }) => path)).toEqual(["data/a"])
  })

  it("reaches a server that is named by a host name", async () => {
    const { uri } = await filled(await empty(), { a: "a" })
    vi.stubEnv("AWS_ENDPOINT_URL_S3", relay.url.replace("127.0.0.1", "localhost"))
    expect(await (await at(uri)).children("")).toEqual(["a"])
  })

  it.each([
    [{ AWS_SECRET_ACCESS_KEY: "wrong" }, /secret key does not go with the access key/],
    [{ AWS_ACCESS_KEY_ID: "wrong" }, /does not know the access key/],
    [{ AWS_ACCESS_KEY_ID: "", AWS_SECRET_ACCESS_KEY: "" }, /no AWS credentials were found/],
    [{ AWS_ENDPOINT_URL_S3: "localhost:8333" }, /AWS_ENDPOINT_URL/],
  ])("names what is wrong with %o", async (environment, message) => {
    for (const [name, value] of Object.entries(environment)) vi.stubEnv(name, value)
    await expect(empty().then((storage) => storage.stat("manifest.json"))).rejects.toThrow(message)
  })

  it("names a bucket that does not exist", async () => {
    await expect((await at("s3://no-such-bucket/a")).children("")).rejects.toThrow(/a: the bucket does not exist/)
  })
})
