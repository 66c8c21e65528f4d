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
patchedDependencies:
  # Its validator has no way to be stopped, and a recursive schema can keep it busy for years.
  "@cfworker/json-schema@4.1.8": patches/@cfworker__json-schema@4.1.8.patch
  # A damaged count must not make either loop or allocate without bound. hyparquet also lost keys named __proto__,
  # and copied long Snappy literals a byte at a time.
  flatbuffers@25.9.23: patches/flatbuffers@25.9.23.patch
  hyparquet@1.35.0: patches/hyparquet@1.35.0.patch
