# shellcheck shell=bash
# Real meshes for the readers.
packages+=(gmsh)
