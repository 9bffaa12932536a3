"""Texts for the fuzzer's target of networks, one of each format."""

TEXTS = [
    "switchname = a nodes=x,\\ # c\ny LinkSpeed=1\nSwitchName=b Nodes=z\nSwitchName=t Switches=a\n",
    "BlockName=a BlockIndex=0 Nodes=x\nBlockName=b Nodes=y\nAggregatedBlock=a,b Nodes=x,y\n",
    "RingName=r Nodes=n[1-4] RingSize=4\nTorusName=t Dims=2x1x1 Nodes=a,b\n",
    """- topology: a
  cluster_default: true
  torus3d:
    toruses:
    - name: p
      dims: {x: 2, y: 3, z: 1}
      regions: [{anchor: {x: 1}, dims: {x: 1, y: 2, z: 1}, nodes: "a,b"}]
- {topology: b, block: {block_sizes: [1, 2], blocks: [{block: c, nodes: x}]}}
""",
    "- topology: a\n  tree: {switches: [{switch: t, children: s}, {switch: s, nodes: x}]}\n",
    'host,path\nn[1-2],"top/left"\nn3 top right\nn4 top.left.n4\nx1c0s0b0n0\n',
    "a pod:0:1.a\nb pod:3:0.b\n",
    "sub 3 0 5 2\ntorusXD 2 3 2\n",
    """Switch 4 "S-1" # "s" base port 0 lid 9 lmc 0
[1] "H-a"[1](a) # "a x" lid 1 4xEDR
[2] "S-2"[1] # "t" lid 8 4xHDR
Switch 4 "S-2" # "t"
[2] "H-b"[1] # "b x" lid 2 1xSDR
[3] "H-c"[1] # "a y" lid 3 4xEDR
Ca 1 "H-a" # "a x"
[1](a) "S-1"[1] # lid 1 lmc 0 "s" lid 9 4xEDR
""",
    """SW 9 1 0x1 4x QDR - CA 1 1 0xa ( 's' - 'a x' )
CA 2 1 0xb 4x QDR - SW 9 2 0x1 ( 'b x' - 's' )
SW 9 3 0x1 4x SDR 's'
Unicast lids [0x0-0x2] of switch Lid 9 guid 0x1 (s):
0x0001 001 : (a)
0x0002 002 : (b)
""",
]
