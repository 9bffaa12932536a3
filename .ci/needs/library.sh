# shellcheck shell=bash
# The examples of the library.
packages+=(gfortran)
