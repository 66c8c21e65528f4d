import { fileURLToPath } from "node:url"
import { build } from "esbuild"

/** Bundles the browser app into the folder that the server reads it from. */
export const buildApp = (outdir) =>
  build({
    absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
    entryPoints: {
      app: "app/pages/main.tsx",
      style: "app/styles/index.css",
      index: "app/index.html",
      icon: "app/icon.svg",
    },
    loader: { ".html": "copy", ".svg": "copy" },
    outdir,
    bundle: true,
    minify: true,
    target: ["chrome123", "firefox120", "safari17.5"],
    logLevel: "warning",
  })
