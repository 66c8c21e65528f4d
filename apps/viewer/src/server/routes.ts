import type { Api } from "../api.ts"

export type Routes = { readonly [K in Exclude<keyof Api, "status">]: (query: URLSearchParams) => Promise<Api[K]> }
