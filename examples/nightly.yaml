# An export that is safe to repeat every night.
sources:
  openvistool: invented-snapshots/openvistool
  vc-tooler: invented-snapshots/vc-tooler
max-rejects: 0.1% # fail if a source loses more rows than this
min-rows: 90 # fail if fewer rows would be written
exports:
  - out: out/nightly
    split-by: [source, domain]
    holdout: { test: 10% }
