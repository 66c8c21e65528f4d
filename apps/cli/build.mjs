import { execFileSync } from "node:child_process"
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { dirname, join, relative, sep } from "node:path"
import { fileURLToPath } from "node:url"
import { buildApp } from "@trajmill/viewer/build"
import { build } from "esbuild"

const root = fileURLToPath(new URL("../..", import.meta.url))
const dist = join(root, "dist")
const dependencies = Object.keys(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).dependencies)

const bundle = (entryPoints, external, chunkNames) =>
  build({
    entryPoints,
    external,
    chunkNames,
    absWorkingDir: root,
    outdir: dist,
    bundle: true,
    splitting: true,
    minifySyntax: true,
    platform: "node",
    format: "esm",
    target: "node20",
    // Without this, React runs its development build.
    define: { "process.env.NODE_ENV": '"production"' },
    // Some bundled packages are CommonJS, and require Node's own modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    logLevel: "warning",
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
// The executable carries the parts of Effect that it uses, and so starts faster. The library shares its caller's.
const programs = { cli: "apps/cli/src/main.ts", worker: "packages/pipeline/src/worker.ts" }
await bundle(
  programs,
  dependencies.filter((name) => name !== "effect"),
  "cli-[name]-[hash]",
)
await bundle({ library: "packages/library/src/library.ts" }, dependencies, "library-[name]-[hash]")
await buildApp(join(dist, "viewer"))
chmodSync(join(dist, "cli.js"), 0o755)
writeDeclarations()
