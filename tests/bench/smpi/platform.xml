<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- A fat tree: 4 leaf switches of 4 hosts, each leaf with one link to each of 2 spines. -->
<platform version="4.1">
  <cluster id="tree" prefix="n" suffix="" radical="0-15" core="64" speed="1Gf"
           topology="FAT_TREE" topo_parameters="2;4,4;1,2;1,1"
           bw="12.5GBps" lat="0.5us" loopback_bw="200GBps" loopback_lat="0.2us"/>
</platform>
