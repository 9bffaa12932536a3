version: 2
cores: 4
kinds:
  kind0:
    cpus: "0-1"
fabric: |
  SW 0 1 0x3e8 4x EDR - SW 0 1 0x3e9 ( 'switch 0' - 'switch 1' )
  SW 0 2 0x3e8 4x EDR - CA 1 1 0x2 ( 'switch 0' - 'a 0' )
  SW 0 2 0x3e9 4x EDR - CA 2 1 0x4 ( 'switch 1' - 'a 1' )
  SW 0 3 0x3e9 4x EDR - CA 3 1 0x6 ( 'switch 1' - 'b 0' )
  Unicast lids of guid 0x3e8
  0x1 2
  0x2 1
  0x3 1
  Unicast lids of guid 0x3e9
  0x1 1
  0x2 2
  0x3 3
distances: {host: 100, core: 1}
hosts:
  - {names: "a,b", kind: kind0}
