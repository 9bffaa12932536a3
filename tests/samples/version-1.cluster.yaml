version: 1
cores: 22
kinds:
  kind0:
    cpus: "0-15"
    threads: "2(x8)"
    levels: {package: "4(x2)"}
    gpus: {amd: ["4-7", "0-3"]}
  kind1:
    cpus: "0-4:2,5-7,1,3"
    threads: "2(x2),1(x4)"
    levels: {l2: "1(x2),4"}
    speeds: "0(x2),1(x4)"
    barred: "5"
  kind2:
    cpus: "6-9"
    levels: {package: "2(x2)"}
  kind3:
    cpus: "0-3"
switches:
  s1-0: "g1,desk"
  s1-1: "n[01-02]"
distances: {switch: 150, host: 100, package: 10, l2: 2, core: 1}
hosts:
  - {names: "g1", kind: kind0, ranks: 3}
  - {names: "n01", kind: kind2}
  - {names: "desk", kind: kind1}
  - {names: "n02", kind: kind3}
