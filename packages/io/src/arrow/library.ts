// The library's modules import one another in a circle. Taken whole and through this one file, they stay in one chunk
// of the bundle, and so in their own order.
export * as arrow from "apache-arrow"
export { Footer } from "apache-arrow/ipc/metadata/file"
export { CompressedVectorLoader } from "apache-arrow/visitor/vectorloader"
