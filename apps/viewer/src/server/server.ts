import { readFile } from "node:fs/promises"
import { createServer } from "node:http"
import { HttpServerRequest } from "@effect/platform/HttpServerRequest"
import * as Response from "@effect/platform/HttpServerResponse"
import * as NodeHttpServer from "@effect/platform-node/NodeHttpServer"
import { usageError } from "@trajmill/engine/errors"
import { Damage, FileError, reasonOf } from "@trajmill/io/errors"
import { BadRow } from "@trajmill/model/finding"
import * as Effect from "effect/Effect"
import { READING_HEADER, type Status } from "../api.ts"
import type { MarkFile } from "../data/mark-file.ts"
import { DEFAULT_PORT } from "../options.ts"
import { Refusal } from "../refusal.ts"
import type { Answers } from "./answers.ts"
import { SAFE_HEADERS, turnedAway } from "./guard.ts"
import { saveMark } from "./marking.ts"
import { ranged, rendition } from "./media.ts"

/** What the server shows. It changes while the sources are read. */
export interface Shown {
  status: Omit<Status, "marks">
  /** Random for each reading of the sources. Another dataset may come to be served at this address, with the same ids. */
  reading: string
  readonly marks?: MarkFile
  answers?: Answers
}

const HOST = "127.0.0.1"

const PAGE = ["index.html", "text/html; charset=utf-8"] as const
const ASSETS = new Map<string, readonly [file: string, type: string]>([
  ...["/", "/rows", "/row", "/shared", "/findings"].map((path) => [path, PAGE] as const),
  ["/app.js", ["app.js", "text/javascript; charset=utf-8"]],
  ["/style.css", ["style.css", "text/css; charset=utf-8"]],
  ["/icon.svg", ["icon.svg", "image/svg+xml"]],
])

function refusalOf(cause: unknown) {
  if (cause instanceof Refusal) return cause
  if (cause instanceof Damage) return new Refusal(422, `The file ${cause.message}.`)
  if (cause instanceof BadRow) return new Refusal(422, cause.message)
  if (cause instanceof FileError) return new Refusal(500, cause.message)
  console.error(cause)
  return new Refusal(500, `This is a bug in trajmill, and its terminal has the details: ${reasonOf(cause)}`)
}

async function statusOf({ status, marks }: Shown): Promise<Status> {
  await marks?.refresh()
  return { ...status, marks: marks ? { file: marks.path, revision: marks.revision, problem: marks.problem } : null }
}

function responder(shown: Shown, assets: URL) {
  return async (request: HttpServerRequest) => {
    const { method, url, headers } = request
    const [path = "", search] = url.split(/\?(.*)/s)
    const query = new URLSearchParams(search)
    const [file, contentType] = ASSETS.get(path) ?? []
    if (file) return Response.uint8Array(await readFile(new URL(file, assets)), { contentType })
    if (path === "/api/status") return Response.unsafeJson(await statusOf(shown))
    const { answers } = shown
    if (!answers) throw new Refusal(503, "The rows are still being read.")
    if (method === "POST") {
      const body = await Effect.runPromise(Effect.orElseSucceed(request.text, () => ""))
      await saveMark(body, shown.marks, answers.marksFor)
      return Response.unsafeJson({})
    }
    if (path === "/media") {
      const etag = `"${shown.reading}"`
      if (headers["if-none-match"] === etag) return Response.empty({ status: 304 })
      const served = await rendition(await answers.to(query).media(query), query.get("as"))
      return Response.setHeader(ranged(served, headers.range), "etag", etag)
    }
    const route = path.startsWith("/api/") && answers.to(query).routes.get(path.slice("/api/".length))
    if (!route) throw new Refusal(404, "There is no such page.")
    await answers.updateMarks()
    return Response.unsafeJson(await route(query))
  }
}

const listen = (port: number) =>
  Effect.gen(function* () {
    const server = createServer()
    const listening = yield* NodeHttpServer.make(() => server, { port, host: HOST })
    // An open tab holds its connections, and would keep the process from ending.
    yield* Effect.addFinalizer(() => Effect.sync(() => server.closeAllConnections()))
    return listening
  }).pipe(
    Effect.mapError(({ cause }) => {
      const { code } = cause as NodeJS.ErrnoException
      const problem = code === "EADDRINUSE" ? "is already in use" : `cannot be opened (${reasonOf(cause)})`
      return usageError(`Port ${port} ${problem}. Choose another with --port, or any free one with --port 0.`)
    }),
  )

/** Serves until the scope closes, and gives the address. Without a port it takes the usual one, or any that is free. */
export const serve = (shown: Shown, assets: URL, port: number | undefined) =>
  Effect.gen(function* () {
    const server = yield* port === undefined ? Effect.orElse(listen(DEFAULT_PORT), () => listen(0)) : listen(port)
    const respond = responder(shown, assets)
    const answer = async (request: HttpServerRequest) => {
      try {
        return turnedAway(request) ?? (await respond(request))
      } catch (cause) {
        const { message, status } = refusalOf(cause)
        return Response.text(message, { status, contentType: "text/plain; charset=utf-8" })
      }
    }
    yield* server.serve(
      HttpServerRequest.pipe(
        Effect.flatMap((request) => {
          const headers = { ...SAFE_HEADERS, [READING_HEADER]: shown.reading }
          return Effect.promise(async () => Response.setHeaders(await answer(request), headers))
        }),
      ),
    )
    return `http://${HOST}:${"port" in server.address ? server.address.port : port}/`
  })
