#include "cluster/cluster.h"
#include "cluster/models.h"
#include "support/reading.h"

static fsim_error error;

static const struct cluster *with_model(const char *entry)
{
    return cluster_build(test_arena(),
                         parse_json(arena_format(test_arena(),
                                                 "{\"nodes\": [{\"names\": \"n\", \"gpus\": 1, "
                                                 "\"model\": \"x\"}], \"models\": {\"X\": %s}}",
                                                 entry)),
                         &error);
}

TEST(a_file_can_describe_each_built_in_geometry_by_its_names_alone)
{
    const fsim_model *model;
    for (size_t i = 0; (model = catalogue_at(&(struct catalogue){0}, i)); i++) {
        ck_assert_ptr_eq(catalogue_product(&(struct catalogue){0}, model->name, NAN), model);
        if (!model->profile_count)
            continue;
        cJSON *entry = json_document(test_arena());
        json_add_number(entry, "slices", model->slices);
        cJSON *names = json_add_array(entry, "profiles");
        for (int at = model->profile_count; at--;)
            json_add_text(names, NULL, model->profiles[at]->name);
        const fsim_model *own = with_model(json_print(test_arena(), entry))->models.items;
        ASSERT_NEAR(own->memory_gb, model->memory_gb);
        for (int at = 0; at < model->profile_count; at++) {
            ck_assert_int_eq(own->profiles[at]->width, model->profiles[at]->width);
            ck_assert_uint_eq(own->profiles[at]->starts, model->profiles[at]->starts);
            ck_assert_int_eq(own->profiles[at]->fraction, model->profiles[at]->fraction);
        }
    }
}

TEST(a_geometry_must_be_whole)
{
    ck_assert(!with_model("{\"slices\": 4, \"profiles\": [\"1g.6gb\"]}"));
    ASSERT_HOLDS(error.cause, "that of the largest profile");
    ck_assert(!with_model("{\"profiles\": [\"1g.6gb\"]}"));
    ck_assert(!with_model("{\"slices\": 1, \"profiles\": [\"1g.6gb\", \"1G.6GB\"]}"));
    ASSERT_HOLDS(error.cause, "given twice");
    ck_assert(!with_model("{\"slices\": 1, \"profiles\": [\"half\"]}"));
    ASSERT_HOLDS(error.cause, "no profile's name");
}

TEST(a_rounded_name_finds_its_profile_and_another_models_name_does_not)
{
    fsim_model a100 = model_named("A100-80"), gh200 = model_named("GH200");
    ck_assert_str_eq(model_profile(&a100, "3g.39gb")->name, "3g.40gb");
    ck_assert_str_eq(model_profile(&a100, "7g.79gb")->name, "7g.80gb");
    ck_assert_ptr_null(model_profile(&gh200, "3g.47gb"));
}

/* The GPU-hours of an hour on each slice, which the replay must book too. */
static double booked(const char *slices, const char *options)
{
    run_ok("(echo submit,duration,gpus,gpu_model; printf '0,1h,1,%%s\\n' %s) >t.csv", slices);
    const cJSON *result = parse_json(run_ok("fleetsim compare t.csv -p fifo --json %s", options));
    ck_assert_ptr_null(json_get(json_get(result, "policies")->child, "unserved")->child);
    return number_at(result, "trace/gpu_hours");
}

TEST(a_slice_is_booked_by_its_own_model)
{
    ASSERT_NEAR(booked("4g.96gb 2g.48gb", ""), 1.5);
    ASSERT_NEAR(booked("1g.24gb", ""), 0.25);
    ASSERT_NEAR(booked("1g.24gb 3g.47gb", ""), 4.0 / 7);
    ASSERT_NEAR(booked("h100_1g.24gb", ""), 1.0 / 7);
    ASSERT_NEAR(booked("3g.39gb", ""), 3.0 / 7);
    write_file("c.json", "{\"nodes\": [{\"names\": \"n\", \"gpus\": 1, \"model\": \"H100-94\", "
                         "\"mig\": \"1g.24gb\"}]}");
    ASSERT_NEAR(booked("1g.24gb", "-c c.json"), 1.0 / 7);
}

TEST(an_unknown_slice_is_asked_for_and_then_booked)
{
    write_file("s.txt", "JobID|Submit|Start|Elapsed|State|AllocTRES\n1|1700000000|1700000000|"
                        "01:00:00|COMPLETED|gres/gpu:1g.100gb=1,gres/gpu:3g.300gb=1\n");
    ASSERT_HOLDS(run_shell("fleetsim inspect s.txt").err, "\"profiles\"");
    write_file("c.json", "{\"nodes\": [{\"names\": \"n\", \"gpus\": 2, \"model\": \"X\", \"mig\": "
                         "\"1g.100gb/1g.100gb\"}], \"models\": {\"X\": {\"slices\": 3, "
                         "\"profiles\": [\"1g.100gb\", \"3g.300gb\"]}}}");
    ASSERT_NEAR(
        number_at(parse_json(run_ok("fleetsim inspect s.txt -c c.json --json")), "trace/gpu_hours"),
        4.0 / 3);
    ASSERT_NEAR(booked("1g.100gb", "-c c.json"), 1.0 / 3);
}
