import { execFileSync } from "node:child_process"
import { createHash } from "node:crypto"
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join, relative, sep } from "node:path"
import { fileURLToPath } from "node:url"
import { buildApp } from "@trajmill/viewer/build"
import { build } from "esbuild"

const root = fileURLToPath(new URL("../..", import.meta.url))
const dist = join(root, "dist")
const dependencies = Object.keys(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).dependencies)

const COMMON = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  minifySyntax: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
}

/** A script cannot import, so it is handed a function that does, for the one address that only a run knows. */
const handedImport = {
  name: "handed-import",
  setup: (bundler) =>
    bundler.onLoad({ filter: /cluster[\\/]package\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("await import(", "await importModule("),
      loader: "ts",
    })),
}

/** Writes a script for src/bundles.ts, and gives its name. It carries the parts of Effect that it uses. */
async function buildBundle(stem, entryPoint) {
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: [entryPoint],
    external: dependencies.filter((name) => name !== "effect"),
    format: "cjs",
    supported: { "dynamic-import": false },
    plugins: [handedImport],
    // Each thread holds the text, and a stack trace prints a line of it.
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: "eof",
    // Without NODE_ENV, React runs its development build.
    define: { "process.env.NODE_ENV": '"production"', "import.meta.url": "bundleUrl" },
    banner: { js: '(function (module, require, bundleUrl, importModule) { "use strict";' },
    footer: { js: "return module.exports })" },
    write: false,
  })
  // esbuild leaves other letters in patterns, where an escape means the same. One of them would double the text in memory.
  const contents = outputFiles[0].text.replace(
    /[^\0-~]/g,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  )
  const name = `${stem}-${createHash("sha256").update(contents).digest("hex").slice(0, 12)}.js`
  writeFileSync(join(dist, name), contents)
  return name
}

/** Runs what most commands run, so that the bundles' bytecode has it. */
function rehearse() {
  const cwd = mkdtempSync(join(tmpdir(), "trajmill-build-"))
  const trajmill = (...words) =>
    execFileSync(process.execPath, [join(dist, "cli.js"), ...words], { cwd, stdio: "pipe" })
  try {
    trajmill("demo", "--out", ".")
    const sources = readdirSync(join(cwd, "invented-snapshots")).map((name) => `invented-snapshots/${name}`)
    trajmill("convert", ...sources, "--to", "ms-swift", "--out", "sft", "--workers", "1")
  } finally {
    rmSync(cwd, { recursive: true, force: true })
  }
}

async function buildCommand() {
  const bundles = {
    program: await buildBundle("program", "apps/cli/src/program.ts"),
    thread: await buildBundle("thread", "packages/pipeline/src/worker.ts"),
  }
  const buildLoaders = (isRehearsal) =>
    build({
      ...COMMON,
      entryPoints: { cli: "apps/cli/src/main.ts", worker: "apps/cli/src/worker.ts" },
      format: "esm",
      define: { BUNDLES: JSON.stringify(bundles), IS_REHEARSAL: String(isRehearsal) },
    })
  await buildLoaders(true)
  rehearse()
  await buildLoaders(false)
}

/** It shares its caller's Effect. */
const buildLibrary = () =>
  build({
    ...COMMON,
    entryPoints: { library: "packages/library/src/library.ts" },
    external: dependencies,
    chunkNames: "library-[name]-[hash]",
    splitting: true,
    format: "esm",
    // Some bundled packages are CommonJS, and require Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  })

/** The workspace's packages are not published, so the declarations reach each other by relative paths. */
function writeDeclarations() {
  const types = join(dist, "types")
  execFileSync(
    process.execPath,
    [join(root, "node_modules/typescript/bin/tsc"), "-p", "apps/cli/tsconfig.types.json"],
    {
      cwd: root,
      stdio: "inherit",
    },
  )
  for (const name of readdirSync(types, { recursive: true }).filter((name) => name.endsWith(".d.ts"))) {
    const file = join(types, name)
    const pathTo = (_, pack, path) =>
      `"./${relative(dirname(file), join(types, "packages", pack, "src", path)).replaceAll(sep, "/")}.js"`
    const text = readFileSync(file, "utf8").replace(/"(\.[^"]*)\.ts"/g, '"$1.js"')
    writeFileSync(file, text.replace(/"@trajmill\/([a-z]+)\/([^"]+)"/g, pathTo))
  }
}

rmSync(dist, { recursive: true, force: true })
mkdirSync(dist)
await buildCommand()
await buildLibrary()
await buildApp(join(dist, "viewer"))
chmodSync(join(dist, "cli.js"), 0o755)
writeDeclarations()
