packages:
  - packages/*
  - apps/*

# Workspace packages are bundled into dist/. Only the root's `dependencies` are installed for users.
autoInstallPeers: false
confirmModulesPurge: false
ignoredBuiltDependencies: ["@parcel/watcher", "@swc/core", esbuild, msgpackr-extract, protobufjs]
peerDependencyRules:
  ignoreMissing: ["@effect/cluster", "@effect/rpc", "@effect/sql"]
overrides:
  # Later majors need a newer Node 20 than `engines` asks for.
  vitest>vite: ^6
  # One copy in the bundle, and one set of types.
  hyparquet-writer>hyparquet: 1.35.0
# Each patch begins with why it exists and when it can go. `pnpm patch-commit` drops that text, so put it back.
patchedDependencies:
  "@cfworker/json-schema@4.1.8": patches/@cfworker__json-schema@4.1.8.patch
  flatbuffers@25.9.23: patches/flatbuffers@25.9.23.patch
  hyparquet@1.35.0: patches/hyparquet@1.35.0.patch
