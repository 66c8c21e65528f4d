import { build } from "esbuild"

await build({
  entryPoints: [
    "src/asking.ts",
    "src/bench.ts",
    "src/conventions.ts",
    "src/floor.ts",
    "src/near-duplicates.ts",
    "src/viewer.ts",
  ],
  outdir: "dist",
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  external: ["@node-rs/crc32", "sharp", "playwright-core"],
  // yazl is CommonJS, and requires Node's own modules.
  banner: { js: 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);' },
  logLevel: "warning",
})
