#include "formats/probe/load.h"

#include "core/base/memory.h"
#include "formats/cluster/yaml.h"
#include "formats/machine/hierarchy.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/syntax.h"
#include "formats/probe/choose.h"
#include "formats/probe/network.h"
#include "formats/probe/this_host.h"

struct loading {
    const struct machine_request *request;
    const struct notes *notes;
    struct allocation job;
    struct names named; /* by --hosts */
    struct network_choice network;
    struct distances distances; /* by --distances */
    struct description description;
    struct description answer; /* of the job's hosts, if they were asked */
    struct numbers keep_free;
    struct wanted wanted;
};

/* Makes a filled error the fault of an option. Returns -1. */
static int blame_option(struct error *err, const char *option) {
    error_blame_call(err);
    return blame(err, option, 0);
}

/* A Flux instance that runs inside another scheduler's job is the nearer of the two. */
static int find_job(struct loading *loading, struct error *err) {
    const struct machine_request *request = loading->request;
    struct allocation *job = &loading->job;
    if (request->outside_job) return 0;
    const bool flux = allocation_is_flux();
    char *hosts = flux && request->flux_hosts ? request->flux_hosts() : NULL;
    const int rc = hosts ? allocation_of_flux(hosts, job, err) : allocation_read(job, err);
    free(hosts);
    const char *unread = flux && job->scheduler != SCHEDULER_FLUX ? "FLUX_URI" : job->unread;
    if (rc == 0 && unread && !request->hosts)
        note(loading->notes,
             "%s shows a job whose hosts mapctl cannot learn: name them with --hosts", unread);
    return rc;
}

/* The first of the wanted hosts that the job lacks; NULL if it has them all. */
static const char *foreign_host(const struct loading *loading) {
    const struct wanted *wanted = &loading->wanted;
    for (int32_t h = 0; wanted->names && h < wanted->count; h++)
        if (names_match(&loading->job.hosts, wanted->names[h]) < 0) return wanted->names[h];
    return NULL;
}

/* The hosts of --hosts; else as many as --nodes says, or all, of the job's or the network's. */
static int find_wanted(struct loading *loading, struct error *err) {
    const struct machine_request *request = loading->request;
    const struct network *network = &loading->network.given;
    const struct names *at_hand =
        loading->job.hosts.count ? &loading->job.hosts : &network->hosts.names;
    if (request->hosts) {
        at_hand = &loading->named;
        if (hostlist_parse(span_of(request->hosts), &loading->named, err) < 0)
            return blame_option(err, "--hosts");
        if (request->nodes && request->nodes != at_hand->count)
            return error_usage(err, "leave out --nodes", "--nodes is %d, but --hosts names %d",
                               request->nodes, at_hand->count);
    }
    const int32_t all = at_hand->count ? at_hand->count : network_host_count(network);
    const int32_t count = request->nodes ? request->nodes : all;
    if (at_hand->count && count > at_hand->count)
        note(loading->notes, "--nodes asks for %d hosts, but only %d are at hand", count,
             at_hand->count);
    loading->wanted = (struct wanted){.count = count,
                                      .names = count <= at_hand->count ? at_hand->text : NULL,
                                      .by_default = count && !request->nodes && !request->hosts};
    return 0;
}

static int describe(struct loading *loading, struct error *err) {
    const struct machine_request *request = loading->request;
    struct description *out = &loading->description;
    /* A job on one host does not turn a hierarchy's hosts into packages. */
    const bool lone = loading->wanted.by_default && loading->wanted.count == 1;
    const int32_t hosts = lone ? 0 : loading->wanted.count;
    if (request->host) return description_of_host(request->host, out, err);
    if (request->cluster) return cluster_read(request->cluster, out, err);
    if (!request->hierarchy && !request->topology && request->by_environment)
        return this_host_describe(request->find_gpus, out, err);
    if (!request->hierarchy)
        return description_load(request->topology, hosts, request->find_gpus, out, err);
    struct hierarchy hierarchy;
    if (hierarchy_parse(request->hierarchy, &hierarchy, err) < 0)
        return blame_option(err, "--hierarchy");
    return hierarchy_describe(&hierarchy, hosts, &loading->distances, out, err);
}

/* A description can overrule the hosts that nobody asked for by name. */
static void settle_wanted(struct loading *loading) {
    const struct machine *described = &loading->description.machine;
    const bool named = machine_is_named(described), in_job = loading->job.hosts.count;
    struct wanted *wanted = &loading->wanted;
    /* A cluster's own names outrank those that only the network has. */
    if (named && !in_job && !loading->request->hosts)
        *wanted = (struct wanted){.count = loading->request->nodes};
    if (!named && wanted->by_default && described->host_count > 1 &&
        described->host_count != wanted->count) {
        note(loading->notes,
             "the machine is described with %d hosts, so the %d at hand are not used",
             described->host_count, wanted->count);
        *wanted = (struct wanted){0};
    }
    const char *foreign = in_job ? foreign_host(loading) : NULL;
    if (foreign && strcmp(foreign, "localhost") != 0 && foreign[0] != '+')
        note(loading->notes, "host '%s' is not one of the job's", foreign);
}

/* Whether the job's hosts know more than has been taken for granted in `machine`. */
static bool is_worth_asking(const struct loading *loading, const struct machine *machine) {
    const struct description *description = &loading->description;
    if (!loading->request->gather || !loading->job.hosts.count || !loading->wanted.names ||
        foreign_host(loading))
        return false;
    bool gpus = description->local;
    for (int32_t k = 0; k < machine->kind_count; k++) gpus |= machine->kinds[k].gpu_count > 0;
    return machine->assumed || (loading->request->find_gpus && gpus && !description->gathered);
}

/* Chooses the hosts by what is known, and if that leaves a doubt, again by what they answer. */
static int choose(struct loading *loading, struct machine *out, struct error *err) {
    const struct machine_request *request = loading->request;
    struct choice choice = {.from = &loading->description,
                            .wanted = loading->wanted,
                            .job = &loading->job,
                            .keep_free = &loading->keep_free};
    struct doubts doubts;
    int rc = choose_hosts(&choice, out, &doubts, err);
    if (rc == 0 && is_worth_asking(loading, out))
        rc = request->gather(request->gather_context, &loading->job, request->find_gpus,
                             &loading->answer, err);
    if (rc > 0) {
        choice.answer = &loading->answer;
        if (loading->description.local) {
            description_free(&loading->description);
            loading->description = loading->answer;
            loading->answer = (struct description){0};
            choice.answer = choice.from;
        }
        machine_free(out);
        rc = choose_hosts(&choice, out, &doubts, err);
    }
    if (rc < 0) return -1;
    doubts_tell(&choice, out, doubts, loading->notes);
    if (request->by_environment && request->find_gpus && !choice.answer && !choice.from->gathered &&
        this_host_grant_gpus(choice.from, loading->job.hosts.count, loading->notes, out, err) < 0)
        return -1;
    const int32_t present = cpus_present(out, &loading->keep_free);
    if (present < loading->keep_free.count)
        note(loading->notes, "--keep-free %s: the job has only %d of these %d CPUs",
             request->keep_free, present, loading->keep_free.count);
    return 0;
}

static int read_keep_free(const char *list, struct numbers *cpus, struct error *err) {
    if (numbers_parse(span_of(list), MAX_LISTED_CPUS, cpus, err) < 0)
        return blame_option(err, "--keep-free");
    numbers_sort(cpus);
    return 0;
}

static int load(struct loading *loading, struct machine *out, struct error *err) {
    const struct machine_request *request = loading->request;
    struct description *description = &loading->description;
    if (request->topology && request->hierarchy)
        return error_usage(err, "keep one of them",
                           "--topology and --hierarchy exclude each other");
    if (request->distances && distances_parse(request->distances, &loading->distances, err) < 0)
        return blame_option(err, "--distances");
    /* Levels that a hierarchy names for the user are missing only because they divide nothing. */
    const struct notes *unused_levels = loading->distances.named ? loading->notes : NULL;
    if ((request->keep_free && read_keep_free(request->keep_free, &loading->keep_free, err) < 0) ||
        find_job(loading, err) < 0)
        return -1;
    loading->network =
        (struct network_choice){.source = request->network,
                                .options = request->links,
                                .in_slurm_job = loading->job.scheduler == SCHEDULER_SLURM};
    if (network_choice_read(&loading->network, err) < 0 || find_wanted(loading, err) < 0 ||
        describe(loading, err) < 0)
        return -1;
    settle_wanted(loading);
    if (choose(loading, out, err) < 0 ||
        network_choice_apply(&loading->network, &description->network, request->topology,
                             loading->notes, out, err) < 0)
        return -1;
    if (distances_apply(&description->distances, &out->tree, NULL, err) < 0)
        return blame(err, request->topology, description->distances_line);
    if (distances_apply(&loading->distances, &out->tree, unused_levels, err) < 0)
        return blame_option(err, "--distances");
    return 0;
}

int machine_load(const struct machine_request *request, const struct notes *notes,
                 struct machine *out, struct error *err) {
    struct loading loading = {.request = request, .notes = notes};
    *out = (struct machine){0};
    const int rc = load(&loading, out, err);
    if (rc < 0) machine_free(out);
    allocation_free(&loading.job);
    names_free(&loading.named);
    network_free(&loading.network.given);
    description_free(&loading.description);
    description_free(&loading.answer);
    free(loading.keep_free.items);
    return rc;
}
