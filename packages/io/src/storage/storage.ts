export interface FileInfo {
  /** Relative to the storage's root, with forward slashes. */
  readonly path: string
  readonly size: number
  /**
   * Changes whenever the content may have: a modification time or an ETag. A hash of the content starts with
   * "content:", and then the file counts as the same wherever it lies.
   */
  readonly version: string
  /** On a disk, the time of the file's last change of any kind, which no program can set back as it can `version`. */
  readonly changed?: number
  /** It has hard links, and changes when any of them is edited. */
  readonly isLinked?: boolean
}

/** On a disk, whether a file was written after a time that is the `version` of another. */
export const isNewer = (version: string, than: string | undefined): boolean => !(Number(version) <= Number(than))

export interface ByteSource {
  /** For messages. */
  readonly name: string
  readonly size: number
  /** What a read costs beyond its bytes, in bytes. Readers join ranges that lie closer than this. */
  readonly requestCost: number
  /** Set if a server that keeps files by their hash is sending this one. */
  readonly sha256?: string
  /** Exactly `length` bytes, or a `FileError`. With `into`, the result may be a view of it. */
  read(offset: number, length: number, into?: Buffer): Promise<Buffer>
  /** The `FileInfo.version` of the very file that is being read, as it is now. Absent where files never change. */
  version?(): string
  close(): Promise<void>
}

/** A file being written. Nothing appears under its name until `finish`. */
export interface ByteSink {
  /** The caller may reuse `bytes` once this resolves. */
  write(bytes: Uint8Array): Promise<void>
  finish(): Promise<void>
  /** Does nothing after `finish`. */
  abort(): Promise<void>
}

/** Ways for a new file to share the blocks of an old one: until either changes, or as the very same file. */
export type Linking = "clone" | "hard"

/** A whole file in any storage, as it was when its content was known. */
export interface Original {
  readonly uri: string
  readonly file: string
  readonly size: number
  readonly version?: string
  /** Without a `version`: that of a file which was written after this one. */
  readonly notAfter?: string
}

/**
 * A tree of files. Every foreseeable failure is a `FileError`; read-only storage fails each write with one.
 * A file is whole or absent: no reader sees part of a write.
 */
export interface Storage {
  /** Opens the same tree in another thread or on another machine. */
  readonly uri: string
  /** The fixed revision that the tree shows, if its storage has revisions. The manifest records it. */
  readonly revision?: string
  /** How many calls are worth making at once: 1 on a disk, more where each waits for a network. */
  readonly requestsAtOnce: number
  stat(path: string): Promise<FileInfo | undefined>
  /** Where `path` really is, if a link takes it out of the tree. */
  escapes(path: string): Promise<string | undefined>
  /** Whether what `uri` names really is this tree or lies in it, whatever links or mounts lead there. */
  holds(uri: string): Promise<boolean>
  /** The first folder on the way to `path` that is a link. */
  linkAbove(path: string): Promise<string | undefined>
  /** The names directly in a folder ("" is the root), sorted, with "/" after each folder. Empty if it is absent. */
  children(folder: string): Promise<string[]>
  /** Every file below a folder, in no stated order. */
  walk(folder: string): AsyncIterable<FileInfo>
  open(path: string): Promise<ByteSource>

  create(path: string): Promise<ByteSink>
  /** Writes content whose name is its hash, unless it is there already. Says whether it wrote. */
  putOnce(path: string, bytes: Uint8Array): Promise<boolean>
  /** Gives `path` an original's content without copying it. Says whether it could, and the original was unchanged. */
  link?(original: Original, path: string, how: Linking): Promise<boolean>
  /** Adds text to a log, which is all the files in `folder`, in no order. Several writers can share one. */
  append(folder: string, text: string): Promise<void>
  /** Replaces a file only if it still has `version` (undefined: only if it is absent). Says whether it did. */
  replace(path: string, bytes: Uint8Array, version: string | undefined): Promise<boolean>
  move(from: string, to: string): Promise<void>
  /** Absent files are no error. What lies beyond a link, and a folder in a file's place, are left. */
  remove(paths: ReadonlyArray<string>): Promise<void>
  /** Drops the writes below a folder that were begun and never ended, where no listing shows them. */
  dropUnfinished?(folder: string): Promise<void>
  /** Makes finished writes survive a power cut. `written` names them, for storage that must flush one by one. */
  flush(written: () => Iterable<string> | Promise<Iterable<string>>): Promise<void>
  /** Undefined when there is no known limit. */
  freeBytes(): Promise<number | undefined>
}

/** A kind of storage, such as local folders or `s3://`. */
export interface StorageProvider {
  handles(address: string): boolean
  /** Set if it takes no output: what to do instead. */
  readonly readOnly?: string
  /** Set if it limits requests for files. */
  readonly quota?: { readonly requests: number; readonly minutes: number }
  /** The name of the bucket or repository, if the URI is a whole one. Nothing lies above it. */
  topName?(uri: string): string | undefined
  /**
   * Turns what a user typed into a URI that means the same on every worker, with a moving revision pinned.
   * Appending "/name" to a URI, or cutting its last name, gives the URI of a child or the parent.
   */
  resolve(address: string): Promise<string>
  open(uri: string): Promise<Storage>
}

export async function withSource<A>(storage: Storage, path: string, use: (source: ByteSource) => Promise<A>) {
  const source = await storage.open(path)
  try {
    return await use(source)
  } finally {
    await source.close()
  }
}

export async function withSink<A>(storage: Storage, path: string, use: (sink: ByteSink) => Promise<A>) {
  const sink = await storage.create(path)
  try {
    const result = await use(sink)
    await sink.finish()
    return result
  } finally {
    await sink.abort()
  }
}

export const readAll = (storage: Storage, path: string): Promise<Buffer> =>
  withSource(storage, path, (source) => source.read(0, source.size))

export const writeAll = (storage: Storage, path: string, content: Uint8Array | string): Promise<void> =>
  withSink(storage, path, (sink) => sink.write(typeof content === "string" ? Buffer.from(content) : content))

export async function listFiles(storage: Storage, folder: string): Promise<FileInfo[]> {
  const files: FileInfo[] = []
  for await (const file of storage.walk(folder)) files.push(file)
  return files.sort((a, b) => (a.path < b.path ? -1 : 1))
}

/** Only for folders of trajmill's own work. */
export async function removeTree(storage: Storage, folder: string): Promise<void> {
  const folders = (await storage.children(folder)).filter((name) => name.endsWith("/"))
  const files = (await listFiles(storage, folder)).map(({ path }) => path)
  // Removing a name from an empty folder removes the folder.
  await storage.remove([...files, ...folders.map((name) => `${folder}/${name}-`), `${folder}/-`])
}
