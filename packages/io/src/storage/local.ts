import { randomUUID } from "node:crypto"
import * as fs from "node:fs"
import { homedir } from "node:os"
import * as path from "node:path"
import { fileURLToPath, pathToFileURL } from "node:url"
import { FileError, fileError, reasonOf } from "../errors.ts"
import { remembering } from "../remembering.ts"
import { flushFiles } from "./flush.ts"
import { LINKERS } from "./local-links.ts"
import { containment, isLink } from "./local-places.ts"
import type { ByteSink, ByteSource, FileInfo, Linking, Original, Storage, StorageProvider } from "./storage.ts"
import { isNewer } from "./storage.ts"

// Calls are synchronous. Units run on their own threads, where a hop to libuv's pool would only cost time.

export const localProvider: StorageProvider = {
  handles: (address) => address.startsWith("file://") || !/^[a-z][a-z0-9+.-]+:\/\//i.test(address),
  // No shell expands the "~" of a recipe's path, or of NAME=~/path.
  resolve: async (address) =>
    pathToFileURL(
      path.resolve(address.startsWith("file://") ? fileURLToPath(address) : address.replace(/^~(?=\/)/, homedir)),
    ).href,
  open: async (uri) => new LocalStorage(uri),
}

/** Where writes in progress lie, below a storage's root. */
export const TEMPORARY = ".trajmill/tmp"

const REMEDIES: Readonly<Record<string, string>> = {
  ENOSPC: "the disk is full. Free some space and run the same command again",
  EDQUOT: "the disk quota is used up. Free some space and run the same command again",
  EACCES: "permission denied",
  EPERM: "permission denied",
  EROFS: "the file system is read-only",
  EMFILE: "too many files are open. Raise the limit with `ulimit -n`, or use fewer --workers",
  ENOENT: "no such file",
  EISDIR: "a folder is in the way of this file",
  ENOTDIR: "a file is in the way of a folder on this path",
}
const ABSENT = ["ENOENT", "ENOTDIR", "ELOOP", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"]

const NO_LINKS = ["EXDEV", "ENOTSUP", "EOPNOTSUPP", "ENOSYS", "ENOTTY", "EINVAL"]

const pathOfUri = remembering((uri) => fileURLToPath(uri))
const codeOf = (cause: unknown) => (cause as NodeJS.ErrnoException).code ?? ""

function naming<A>(file: string, act: () => A): A {
  try {
    return act()
  } catch (cause) {
    throw cause instanceof FileError ? cause : fileError(file, `${REMEDIES[codeOf(cause)] ?? reasonOf(cause)}.`)
  }
}

const ifPresent = <A>(file: string, act: () => A): A | undefined =>
  naming(file, () => {
    try {
      return act()
    } catch (cause) {
      if (ABSENT.includes(codeOf(cause))) return undefined
      throw cause
    }
  })

// Another run that shares the folder removes it when it finds it empty.
const FOLDER_TRIES = 4

function inFolderOf<A>(file: string, act: () => A): A {
  for (let tries = 1; ; tries++) {
    try {
      if (tries > 1) fs.mkdirSync(path.dirname(file), { recursive: true })
      return act()
    } catch (cause) {
      if (codeOf(cause) !== "ENOENT" || tries === FOLDER_TRIES) throw cause
    }
  }
}

const statOf = (file: string) => ifPresent(file, () => fs.statSync(file, { throwIfNoEntry: false }))
const isInside = (folder: string, file: string) => file.startsWith(path.join(folder, path.sep))

const PLAIN_PATH = /^(?:\.?[\w-][\w.-]*\/)*[\w-][\w.-]*$/

function ownFoldersOf(root: string) {
  // In the Hub's cache, each file of `<repository>/snapshots/<commit>` is a link into `<repository>/blobs`,
  // and from there may lead on to the `blobs` that all repositories share.
  const repository = /^(.*)[\\/]snapshots[\\/][0-9a-f]{40}(?:[\\/]|$)/.exec(root)?.[1]
  return repository === undefined ? [root] : [root, path.join(repository, "blobs"), path.join(repository, "../blobs")]
}

class LocalStorage implements Storage {
  readonly requestsAtOnce = 1
  private readonly root: string
  private readonly writer = randomUUID()
  private readonly prefix: string
  private readonly escapingFolders = new Map<string, string | undefined>()
  private readonly contains: (file: string) => boolean
  /** A kind of link, and the URI of a tree to which this one can have none. */
  private readonly unlinkable = new Set<string>()
  private ownFolders: string[] | undefined
  /** What `stat` last saw to be no link, since `escapes` is asked next. */
  private lastSeenFile: string | undefined
  private temporaries = 0

  constructor(readonly uri: string) {
    this.root = path.resolve(fileURLToPath(uri))
    this.prefix = path.join(this.root, path.sep)
    this.contains = containment(this.root)
  }

  private at(relative: string) {
    // `path.join` costs as much as the system call that follows it.
    return PLAIN_PATH.test(relative) ? this.prefix + relative : path.join(this.root, relative)
  }

  async stat(relative: string) {
    return this.infoOf(relative)
  }

  private infoOf(relative: string): FileInfo | undefined {
    const file = this.at(relative)
    const own = ifPresent(file, () => fs.lstatSync(file, { throwIfNoEntry: false }))
    const stats = own?.isSymbolicLink() ? statOf(file) : own
    this.lastSeenFile = own?.isFile() ? relative : undefined
    if (!stats?.isFile()) return undefined
    const info = { path: relative, size: stats.size, version: String(stats.mtimeMs), changed: stats.ctimeMs }
    return stats.nlink > 1 ? Object.assign(info, { isLinked: true }) : info
  }

  async escapes(relative: string) {
    const file = this.at(relative)
    const outside = (real: string) => (this.isOwn(real) ? undefined : real)
    return naming(file, () => {
      if (relative !== this.lastSeenFile && fs.lstatSync(file).isSymbolicLink())
        return outside(fs.realpathSync.native(file))
      const folder = path.dirname(file)
      if (!this.escapingFolders.has(folder))
        this.escapingFolders.set(folder, outside(fs.realpathSync.native(folder) + path.sep))
      const real = this.escapingFolders.get(folder)
      return real && path.join(real, path.basename(file))
    })
  }

  async holds(uri: string) {
    return uri.startsWith("file:") && this.contains(path.resolve(fileURLToPath(uri)))
  }

  async linkAbove(relative: string) {
    const folders = Array.from(relative.matchAll(/\//g), ({ index }) => relative.slice(0, index))
    return folders.find((folder) => isLink(this.at(folder)))
  }

  private isOwn(real: string) {
    this.ownFolders ??= ownFoldersOf(fs.realpathSync.native(this.root))
    return this.ownFolders.some((folder) => isInside(folder, real))
  }

  private entries(folder: string) {
    return ifPresent(this.at(folder), () => fs.readdirSync(this.at(folder), { withFileTypes: true })) ?? []
  }

  async children(folder: string) {
    const isFolder = (entry: fs.Dirent) =>
      entry.isDirectory() || (entry.isSymbolicLink() && statOf(path.join(this.at(folder), entry.name))?.isDirectory())
    return this.entries(folder)
      .map((entry) => (isFolder(entry) ? `${entry.name}/` : entry.name))
      .sort()
  }

  async *walk(top: string) {
    const seen = new Set<string>()
    for (const folders = [top]; folders.length > 0; ) {
      const folder = folders.pop() as string
      const names = await this.children(folder)
      // Links can make a loop.
      if (names.length === 0 || seen.size === seen.add(fs.realpathSync.native(this.at(folder))).size) continue
      for (const name of names) {
        const relative = folder === "" ? name : `${folder}/${name}`
        if (name.endsWith("/")) folders.push(relative.slice(0, -1))
        // A link to nothing is listed, so that reading it fails by name.
        else yield this.infoOf(relative) ?? { path: relative, size: 0, version: "" }
      }
    }
  }

  async open(relative: string): Promise<ByteSource> {
    const name = this.at(relative)
    const descriptor = naming(name, () => fs.openSync(name, "r"))
    const { size } = fs.fstatSync(descriptor)
    const cutShort = () => fileError(name, "ends too early. It is cut short, or it changed while it was being read.")
    return {
      name,
      size,
      requestCost: 16_384,
      async read(offset, length, into) {
        if (!(offset >= 0 && length >= 0 && offset + length <= size)) throw cutShort()
        const bytes = into && into.length >= length ? into.subarray(0, length) : Buffer.allocUnsafeSlow(length)
        for (let done = 0; done < length; ) {
          const count = naming(name, () => fs.readSync(descriptor, bytes, done, length - done, offset + done))
          if (count === 0) throw cutShort()
          done += count
        }
        return bytes
      },
      version: () => String(fs.fstatSync(descriptor).mtimeMs),
      close: async () => fs.closeSync(descriptor),
    }
  }

  /** In a folder for each writer: files made in one folder by several threads wait for its lock. */
  private nextTemporary() {
    return `${this.prefix}${TEMPORARY}/${this.writer}/${this.temporaries++}`
  }

  private begin(relative: string) {
    const name = this.at(relative)
    const temporary = this.nextTemporary()
    const descriptor = naming(name, () => inFolderOf(temporary, () => fs.openSync(temporary, "w")))
    let state: "open" | "closed" | "published" = "open"
    const close = () => {
      if (state !== "open") return
      state = "closed"
      fs.closeSync(descriptor)
    }
    return {
      write: (bytes: Uint8Array) => naming(name, () => fs.writeFileSync(descriptor, bytes)),
      sync: () => naming(name, () => fs.fsyncSync(descriptor)),
      finish: () =>
        naming(name, () => {
          close()
          inFolderOf(name, () => fs.renameSync(temporary, name))
          state = "published"
        }),
      abort() {
        if (state === "published") return
        close()
        fs.rmSync(temporary, { force: true })
      },
    }
  }

  async create(relative: string): Promise<ByteSink> {
    const file = this.begin(relative)
    return {
      write: async (bytes) => file.write(bytes),
      finish: async () => file.finish(),
      abort: async () => file.abort(),
    }
  }

  private put(relative: string, bytes: Uint8Array, durably: boolean) {
    const file = this.begin(relative)
    try {
      file.write(bytes)
      if (durably) file.sync()
      file.finish()
    } finally {
      file.abort()
    }
  }

  async putOnce(relative: string, bytes: Uint8Array) {
    const name = this.at(relative)
    // The name is no proof: a power cut can leave a file of the right size whose content never reached the disk.
    if (statOf(name)?.size === bytes.length && naming(name, () => fs.readFileSync(name)).equals(bytes)) return false
    this.put(relative, bytes, false)
    return true
  }

  async link({ uri, file, size, version, notAfter }: Original, relative: string, how: Linking) {
    if (!uri.startsWith("file:") || this.unlinkable.has(how + uri)) return false
    const from = path.join(pathOfUri(uri), file)
    const name = this.at(relative)
    const temporary = this.nextTemporary()
    try {
      inFolderOf(temporary, () => LINKERS[how](from, temporary))
      const stats = fs.statSync(how === "hard" ? temporary : from)
      const now = String(stats.mtimeMs)
      const hasChanged = version === undefined ? notAfter !== undefined && isNewer(now, notAfter) : now !== version
      if (stats.size !== size || hasChanged) return false
      inFolderOf(name, () => fs.renameSync(temporary, name))
      return true
    } catch (cause) {
      // Any other fault is met again, and named, by the copy that follows.
      if (NO_LINKS.includes(codeOf(cause))) this.unlinkable.add(how + uri)
      return false
    } finally {
      // It is still there after a rename, too, if both names were of one file.
      if (fs.existsSync(temporary)) fs.unlinkSync(temporary)
    }
  }

  async append(folder: string, text: string) {
    const name = this.at(`${folder}/${this.writer}`)
    naming(name, () => inFolderOf(name, () => fs.appendFileSync(name, text)))
  }

  async replace(relative: string, bytes: Uint8Array, version: string | undefined) {
    if (this.infoOf(relative)?.version !== version) return false
    this.put(relative, bytes, true)
    // File times advance in ticks of some milliseconds, so a quick replacement could keep the version that it replaced.
    if (Number(this.infoOf(relative)?.version) <= Number(version)) {
      const later = (Number(version) + 1) / 1000
      naming(this.at(relative), () => fs.utimesSync(this.at(relative), later, later))
    }
    return true
  }

  async move(from: string, to: string) {
    naming(this.at(to), () => inFolderOf(this.at(to), () => fs.renameSync(this.at(from), this.at(to))))
  }

  async remove(relatives: ReadonlyArray<string>) {
    const linked = new Map<string, boolean>()
    for (const relative of relatives) {
      const file = this.at(relative)
      const folder = path.dirname(file)
      if (!linked.has(folder)) linked.set(folder, (await this.linkAbove(relative)) !== undefined)
      if (!linked.get(folder)) ifPresent(file, () => fs.lstatSync(file).isDirectory() || fs.unlinkSync(file))
    }
    for (const [folder, isLinked] of linked) if (!isLinked) this.removeIfEmpty(folder)
  }

  private removeIfEmpty(folder: string) {
    if (!isInside(this.root, folder)) return
    try {
      fs.rmdirSync(folder)
    } catch {
      return
    }
    this.removeIfEmpty(path.dirname(folder))
  }

  async flush(written: Parameters<Storage["flush"]>[0]) {
    try {
      await flushFiles(
        this.root,
        Array.from(await written(), (relative) => this.at(relative)),
      )
    } catch (cause) {
      throw fileError(this.root, `writes did not reach the disk: ${REMEDIES[codeOf(cause)] ?? reasonOf(cause)}.`)
    }
  }

  async freeBytes() {
    let folder = this.root
    while (!statOf(folder) && folder !== path.dirname(folder)) folder = path.dirname(folder)
    const { bavail, blocks, bsize } = naming(folder, () => fs.statfsSync(folder))
    // Some network and FUSE file systems report no size at all.
    return blocks === 0 ? undefined : bavail * bsize
  }
}
