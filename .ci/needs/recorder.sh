# shellcheck shell=bash
# Programs to record, and an MPICH that has the standard ABI too.
packages+=(gfortran libmpich-dev lammps hpcc python3-mpi4py)
environments+=("mpich5 mpich=5 mpi4py python=3.13")
