# shellcheck shell=bash
# mapctl-mpi, and k-means on OpenCL.
packages+=(libptscotch-dev opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd)
