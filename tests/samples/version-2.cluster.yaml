version: 2
cores: 16
kinds:
  kind0:
    cpus: "0-3"
    levels: {package: "2(x2)"}
  kind1:
    cpus: "0-3"
    gpus: {nvidia: ["0-1", "2-3"], numbers: "2-3", ids: ["0000:07:00.0", "0000:0f:00.0"]}
    memory: 274877906944
network: "torus:4x4x2"
bandwidth: "12500000000, package=50000000000"
latency: "5e-07s"
distances: {host: 100, package: 10, core: 1}
hosts:
  - {names: "n[1-2,7]", kind: kind0, at: ["3,0,1", "0,1,1", "2,2,0"]}
  - {names: "g1", kind: kind1, at: "1,3,1"}
