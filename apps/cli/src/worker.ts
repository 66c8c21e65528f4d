import { loadBundle } from "./bundles.ts"

loadBundle("thread")
