import { renderToStaticMarkup } from "react-dom/server"
import type { Stats } from "../stats.ts"
import { Overview } from "./overview.tsx"

/** One page with no script and no link, since CI servers show artifacts with scripts turned off. */
export function statsHtml(stats: Stats, stylesheet: string): string {
  const title = stats.sources.map(({ name }) => name).join(", ") || "No rows"
  const page = (
    <html lang="en">
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta httpEquiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>{`${title} · trajmill stats`}</title>
        <style>{stylesheet}</style>
      </head>
      <body>
        <main className="page">
          <header className="report-title">
            <span className="note">trajmill stats</span>
            <h1>{title}</h1>
          </header>
          <Overview stats={stats} hrefOf={() => undefined} />
        </main>
      </body>
    </html>
  )
  return `<!doctype html>\n${renderToStaticMarkup(page)}`
}
