/* The kernels of k-means. batches.h describes segments, tiles and batches. The host defines WIDTH,
 * the clusters that a work-item takes at once, and the constants that it shares with these.
 *
 * Every table has a row of `lanes` values, one for each cluster, and neighbouring work-items take
 * neighbouring clusters. No loop depends on the length of a row or a column, only on the limits of
 * a tile or a batch. Nothing is atomic, so each sum has one order. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define PASTED(type, width) type##width
#define VECTOR(type, width) PASTED(type, width)
typedef VECTOR(double, WIDTH) doubles;
typedef VECTOR(long, WIDTH) longs;

constant long lane_numbers[8] __attribute__((aligned(64))) = {0, 1, 2, 3, 4, 5, 6, 7};

/* A work-group takes one tile, and one panel of at most PANEL clusters. */
struct task {
    int first_segment, first_entry, entries;
    int first_vector, vectors; /* the panel, in vectors of WIDTH clusters */
    int items;                 /* segments x vectors */
};

struct task group_task(global const int *tile_start, global const int *segment_start, int stride) {
    struct task task;
    const int end_segment = tile_start[get_group_id(0) + 1];
    task.first_segment = tile_start[get_group_id(0)];
    task.first_entry = segment_start[task.first_segment];
    task.entries = segment_start[end_segment] - task.first_entry;
    task.first_vector = get_group_id(1) * (PANEL / WIDTH);
    task.vectors = min(PANEL / WIDTH, stride - task.first_vector);
    task.items = (end_segment - task.first_segment) * task.vectors;
    return task;
}

/* The product of each segment of the rows with each centre. The group first copies its tile to
 * local memory, side by side, so that all reads of global memory are coalesced. */
kernel void multiply(global const int *tile_start, global const int *segment_start,
                     global const int *column, global const double *value, int stride,
                     global const doubles *centre, global doubles *partial) {
    local int tile_column[TILE];
    local double tile_value[TILE];
    const struct task task = group_task(tile_start, segment_start, stride);
    for (int e = get_local_id(0); e < task.entries; e += get_local_size(0)) {
        tile_column[e] = column[task.first_entry + e];
        tile_value[e] = value[task.first_entry + e];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int item = get_local_id(0); item < task.items; item += get_local_size(0)) {
        const int segment = task.first_segment + item / task.vectors;
        const int at = task.first_vector + item % task.vectors;
        const int end = segment_start[segment + 1] - task.first_entry;
        doubles sum = 0;
        for (int e = segment_start[segment] - task.first_entry; e < end; e++)
            sum += tile_value[e] * centre[(size_t)tile_column[e] * stride + at];
        partial[segment * stride + at] = sum;
    }
}

/* The sum of each segment of the columns over each cluster's rows. */
kernel void collect(global const int *tile_start, global const int *segment_start,
                    global const int *row, global const double *value, int stride,
                    global const int *part, global doubles *partial) {
    local int tile_part[TILE];
    local double tile_value[TILE];
    const struct task task = group_task(tile_start, segment_start, stride);
    for (int e = get_local_id(0); e < task.entries; e += get_local_size(0)) {
        tile_part[e] = part[row[task.first_entry + e]];
        tile_value[e] = value[task.first_entry + e];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int item = get_local_id(0); item < task.items; item += get_local_size(0)) {
        const int segment = task.first_segment + item / task.vectors;
        const int at = task.first_vector + item % task.vectors;
        const int end = segment_start[segment + 1] - task.first_entry;
        const longs cluster = *(constant longs *)lane_numbers + (long)at * WIDTH;
        doubles sum = 0;
        for (int e = segment_start[segment] - task.first_entry; e < end; e++)
            sum = select(sum, sum + tile_value[e], cluster == (long)tile_part[e]);
        partial[segment * stride + at] = sum;
    }
}

/* Adds up the segments of each line, into the table's rows from `first` on. The row of a line that
 * began in the batch before holds its sum so far. */
kernel void fold(int items, global const int *line_start, int stride, global const doubles *partial,
                 int continued, int first, global doubles *table) {
    const int item = get_global_id(0), line = item / stride, at = item % stride;
    if (item >= items) return;
    global doubles *total = &table[(size_t)first * stride + item];
    doubles sum = 0;
    if (continued && line == 0) sum = *total;
    for (int segment = line_start[line]; segment < line_start[line + 1]; segment++)
        sum += partial[segment * stride + at];
    *total = sum;
}

/* The two nearest centres of each row of a batch. */
kernel void choose(int items, int first_row, int parts, int lanes, global const double *product,
                   global const double *row_norm, global const double *centre_norm,
                   global const int *part, global int *nearest, global double *distance,
                   global double *runner_up) {
    const int r = get_global_id(0);
    if (r >= items) return;
    const int own = part[first_row + r];
    const double norm = row_norm[first_row + r];
    double best = INFINITY, second = INFINITY;
    int chosen = own;
    for (int p = 0; p < parts; p++) {
        double to = norm + centre_norm[p] - 2 * product[r * lanes + p];
        if (p == own) to -= HEAD_START * norm;
        const double worse = to < best ? best : to;
        second = worse < second ? worse : second;
        chosen = to < best ? p : chosen;
        best = to < best ? to : best;
    }
    nearest[r] = chosen;
    distance[r] = best;
    runner_up[r] = second;
}

/* Turns the sums of the columns from `first` on into means, and sums their squares by segment. */
kernel void divide(int items, int first, int columns, int stride, global const doubles *size,
                   global doubles *centre, global doubles *squares) {
    const int item = get_global_id(0), at = item % stride;
    if (item >= items) return;
    const int begin = first + item / stride * SEGMENT, end = min(begin + SEGMENT, columns);
    doubles sum = 0;
    for (int c = begin; c < end; c++) {
        const doubles mean = centre[(size_t)c * stride + at] / size[at];
        centre[(size_t)c * stride + at] = mean;
        sum += mean * mean;
    }
    squares[item] = sum;
}
