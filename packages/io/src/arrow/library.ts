// apache-arrow's modules import one another in a cycle, so their load order matters. Importing all of it through this
// one file keeps esbuild from splitting it into chunks that load in another order.
export * as arrow from "apache-arrow"
export { Footer } from "apache-arrow/ipc/metadata/file"
export { instance as getters } from "apache-arrow/visitor/get"
export { CompressedVectorLoader } from "apache-arrow/visitor/vectorloader"
