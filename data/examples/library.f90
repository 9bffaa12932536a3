! Maps through libmapctl. Ranks and cores count from 0, as they do in MPI.
!
!     gfortran library.f90 $(pkg-config --libs mapctl) && ./a.out
program library
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: error_unit
    implicit none

    type, bind(c) :: mapctl_error
        character(kind=c_char) :: message(512), hint(512), file(1024)
        integer(c_int64_t) :: line
        integer(c_int32_t) :: usage
    end type

    interface
        type(c_ptr) function mapctl_graph_from_sends(ranks, sends, from, to, bytes, error) bind(c)
            import
            integer(c_int32_t), value :: ranks
            integer(c_int64_t), value :: sends
            integer(c_int32_t), intent(in) :: from(*), to(*)
            real(c_double), intent(in) :: bytes(*)
            type(mapctl_error), intent(out) :: error
        end function

        type(c_ptr) function mapctl_machine_from_hierarchy(arities, options, error) bind(c)
            import
            character(kind=c_char), intent(in) :: arities(*)
            type(c_ptr), value :: options
            type(mapctl_error), intent(out) :: error
        end function

        type(c_ptr) function mapctl_map(graph, machine, options, error) bind(c)
            import
            type(c_ptr), value :: graph, machine, options
            type(mapctl_error), intent(out) :: error
        end function

        type(c_ptr) function mapctl_mapping_cores(mapping) bind(c)
            import
            type(c_ptr), value :: mapping
        end function

        subroutine mapctl_mapping_free(mapping) bind(c)
            import
            type(c_ptr), value :: mapping
        end subroutine

        subroutine mapctl_machine_free(machine) bind(c)
            import
            type(c_ptr), value :: machine
        end subroutine

        subroutine mapctl_graph_free(graph) bind(c)
            import
            type(c_ptr), value :: graph
        end subroutine
    end interface

    integer(c_int32_t), parameter :: ranks = 16
    integer(c_int32_t) :: rank, from(2 * ranks), to(2 * ranks)
    integer(c_int32_t), pointer :: cores(:)
    real(c_double) :: bytes(2 * ranks)
    type(c_ptr) :: graph, machine, mapping
    type(mapctl_error) :: error

    ! Each rank talks to the next in a ring, and far more to the one across from it.
    from = [(rank, rank, rank = 0, ranks - 1)]
    to = [(mod(rank + 1, ranks), mod(rank + ranks / 2, ranks), rank = 0, ranks - 1)]
    bytes = [(1d3, 1d6, rank = 0, ranks - 1)]

    graph = mapctl_graph_from_sends(ranks, size(from, kind=c_int64_t), from, to, bytes, error)
    call check(graph)
    ! 4 hosts of 2 packages of 2 cores
    machine = mapctl_machine_from_hierarchy("4:2:2" // c_null_char, c_null_ptr, error)
    call check(machine)
    mapping = mapctl_map(graph, machine, c_null_ptr, error)
    call check(mapping)

    call c_f_pointer(mapctl_mapping_cores(mapping), cores, [ranks])
    do rank = 0, ranks - 1
        print "('rank ', i0, ': core ', i0)", rank, cores(rank + 1)
    end do

    call mapctl_mapping_free(mapping)
    call mapctl_machine_free(machine)
    call mapctl_graph_free(graph)

contains

    subroutine check(made)
        type(c_ptr), intent(in) :: made
        if (c_associated(made)) return
        write (error_unit, "(*(a))") "mapctl: ", error%message(:findloc(error%message, c_null_char, 1) - 1)
        error stop 1
    end subroutine

end program
