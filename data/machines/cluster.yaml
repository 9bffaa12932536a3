# Two kinds of host under two switches. See mapctl-cluster(5).
version: 1
kinds:
  cpu: node.xml
  gpu: gpu-node.xml
hosts:
  - {names: "n[01-03]", kind: cpu}
  - {names: n04, kind: cpu, cpus: "0-7,16-23"}
  - {names: "g[1-2]", kind: gpu}
switches:
  rack1: n[01-04]
  rack2: g[1-2]
distances: {switch: 150, host: 100}
