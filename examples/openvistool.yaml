# All of OpenVisTool-42K, for SFT in ms-swift, with a config for each domain, such as chart.sft.
sources: { openvistool: invented-snapshots/openvistool }
expect-rows: { openvistool: 60 } # the real dataset has 42048
exports:
  - out: out/openvistool
    to: ms-swift
    split-by: domain
