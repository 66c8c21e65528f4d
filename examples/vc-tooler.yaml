# All of VC-Tooler-SFT, for SFT in LLaMA-Factory.
sources: { vc-tooler: invented-snapshots/vc-tooler }
expect-rows: { vc-tooler: 40 } # the real dataset has 49164
exports:
  - out: out/vc-tooler
    to: llama-factory
