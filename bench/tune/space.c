#include "tune/space.h"

#include "common/parameters.h"
#include "common/text.h"

#include <math.h>
#include <string.h>

/* On a logarithmic scale from 0, this share of the line is zero, and the rest spans this factor. */
static const double ZERO_SHARE = 0.15, SPAN_ABOVE_ZERO = 1e3;
/* A range that the user gives is logarithmic if its ends are this far apart. */
static const double WIDE_SPAN = 10;

static const clab_parameter *parameter_of(const tune_space *self, const dimension *along) {
    return &self->start.solver->parameters[along->parameter];
}

const char *space_parameters_of(const char *spec) {
    return strchr(spec, ':') ? strchr(spec, ':') + 1 : "";
}

void space_given(const clab_parameter *table, size_t count, const char *parameters,
                 double given[CLAB_MAX_PARAMETERS]) {
    for (size_t i = 0; i < CLAB_MAX_PARAMETERS; i++)
        given[i] = NAN;
    (void)clab_parameters_parse(table, count, parameters, given, NULL);
}

static const char *preset_of(const clab_registry *registry, const char *name) {
    for (size_t i = 0; clab_registry_solver(registry, i); i++)
        if (strcmp(clab_registry_solver(registry, i)->name, name) == 0)
            return clab_registry_solver(registry, i)->preset;
    return NULL;
}

static void remove_dimension(tune_space *self, int parameter) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++)
        if (self->dimensions[i].parameter != parameter)
            self->dimensions[kept++] = self->dimensions[i];
    self->count = kept;
}

static void set_range(tune_space *self, int parameter, const clab_tunable *range) {
    remove_dimension(self, parameter);
    dimension *set =
        parameter == self->work.parameter ? &self->work : &self->dimensions[self->count++];
    *set = (dimension){parameter, range->low, range->high, range->scale};
}

void space_set_work(tune_space *self, int parameter) {
    if (parameter == self->work.parameter)
        return;
    remove_dimension(self, parameter);
    self->work = (dimension){.parameter = parameter};
    if (parameter != CLAB_NO_PARAMETER) {
        self->work.low = parameter_of(self, &self->work)->minimum;
        self->work.high = parameter_of(self, &self->work)->maximum;
    }
}

tune_space space_of(const clab_registry *registry, const clab_solver_config *config,
                    const char *spec) {
    const clab_solver *solver = config->solver;
    tune_space made = {.start = *config, .work.parameter = CLAB_NO_PARAMETER};
    made.work_is_cap = clab_solver_capabilities(solver) & CLAB_STOPS_AT_TOLERANCE;
    double preset[CLAB_MAX_PARAMETERS];
    space_given(solver->parameters, solver->parameter_count, space_parameters_of(spec), made.given);
    space_given(solver->parameters, solver->parameter_count, preset_of(registry, config->name),
                preset);
    const int work = clab_solver_work(solver);
    if (work != CLAB_NO_PARAMETER && isnan(made.given[work]))
        space_set_work(&made, work);
    for (size_t i = 0; clab_solver_tunable(solver, i); i++) {
        const clab_tunable *range = clab_solver_tunable(solver, i);
        const int parameter = clab_solver_parameter(solver, range->parameter);
        if (isnan(made.given[parameter]) && isnan(preset[parameter]))
            set_range(&made, parameter, range);
    }
    return made;
}

const char *space_parameter_name_at(const void *solver, size_t index) {
    const clab_solver *self = solver;
    return index < self->parameter_count ? self->parameters[index].name : NULL;
}

clab_status space_vary(tune_space *self, const char *text, clab_error *error) {
    const clab_solver *solver = self->start.solver;
    plain_text name = plain_format("%s", text);
    char *low = strchr(name.text, '=');
    char *high = low ? strchr(low, ':') : NULL;
    if (!high)
        return CLAB_FAIL(error, CLAB_INVALID, "'%.80s' is not NAME=LOW:HIGH, as in slop=0:0.01",
                         text);
    *low++ = *high++ = '\0';
    size_t index = 0;
    if (clab_find_name("parameter", name.text, space_parameter_name_at, solver, &index, error) !=
        CLAB_OK)
        return CLAB_UNSUPPORTED;
    const clab_parameter *parameter = &solver->parameters[index];
    if (!isnan(self->given[index]))
        return CLAB_FAIL(error, CLAB_INVALID, "%s is both given in the spec of %s and varied",
                         parameter->name, self->start.name);
    clab_tunable range = {.parameter = parameter->name};
    CLAB_TRY(clab_parameter_parse(parameter, low, &range.low, error));
    CLAB_TRY(clab_parameter_parse(parameter, high, &range.high, error));
    if (range.low > 0 && range.high >= WIDE_SPAN * range.low)
        range.scale = CLAB_SCALE_LOG;
    CLAB_TRY(clab_solver_check_tunable(solver, &range, error));
    set_range(self, (int)index, &range);
    self->varied[index] = true;
    self->work_varied |= (int)index == self->work.parameter;
    self->start.values[index] = fmin(fmax(self->start.values[index], range.low), range.high);
    return CLAB_OK;
}

void space_suit_scenes(tune_space *self, uint64_t demands) {
    static const char OF_JOINTS[] = "joint_";
    const clab_solver *solver = self->start.solver;
    for (size_t i = 0; i < solver->parameter_count && !(demands & CLAB_TAKES_JOINTS); i++)
        if (strncmp(solver->parameters[i].name, OF_JOINTS, strlen(OF_JOINTS)) == 0 &&
            !self->varied[i])
            remove_dimension(self, (int)i);
}

/* To a multiple of 10^power, as the nearest double to that decimal. */
static double round_to(double value, double power) {
    const double scale = pow(10, fabs(power));
    return power < 0 ? round(value * scale) / scale : round(value / scale) * scale;
}

static double unrounded(const dimension *along, double place) {
    if (along->scale == CLAB_SCALE_LINEAR)
        return along->low + place * (along->high - along->low);
    if (along->low > 0)
        return along->low * pow(along->high / along->low, place);
    return place < ZERO_SHARE ? 0
                              : along->high * pow(SPAN_ABOVE_ZERO, (place - 1) / (1 - ZERO_SHARE));
}

double space_value(const tune_space *self, const dimension *along, double place) {
    if (place <= 0 || place >= 1)
        return place <= 0 ? along->low : along->high;
    if (space_is_nominal(self, along))
        return along->low + floor(place * (along->high - along->low + 1));
    double value = unrounded(along, place);
    if (parameter_of(self, along)->type == CLAB_PARAMETER_INTEGER)
        value = round(value);
    else if (along->scale == CLAB_SCALE_LINEAR)
        value = round_to(value, floor(log10(along->high - along->low)) - 2);
    else if (value > 0)
        value = round_to(value, floor(log10(value)) - 1);
    return fmin(fmax(value + 0.0, along->low), along->high);
}

double space_place(const dimension *along, double value) {
    if (value <= along->low || value >= along->high)
        return value >= along->high;
    if (along->scale == CLAB_SCALE_LINEAR)
        return (value - along->low) / (along->high - along->low);
    if (along->low > 0)
        return log(value / along->low) / log(along->high / along->low);
    return fmax(1 + (1 - ZERO_SHARE) * log(value / along->high) / log(SPAN_ABOVE_ZERO), ZERO_SHARE);
}

bool space_is_nominal(const tune_space *self, const dimension *along) {
    const clab_parameter_type type = parameter_of(self, along)->type;
    return type == CLAB_PARAMETER_BOOLEAN || type == CLAB_PARAMETER_CHOICE;
}

bool space_on_edge(const tune_space *self, const dimension *along,
                   const clab_solver_config *setting) {
    if (along->parameter == CLAB_NO_PARAMETER || space_is_nominal(self, along))
        return false;
    const clab_parameter *parameter = parameter_of(self, along);
    const double value = setting->values[along->parameter];
    return value != parameter->default_value &&
           ((value == along->low && value > parameter->minimum) ||
            (value == along->high && value < parameter->maximum));
}

bool space_same(const clab_solver_config *a, const clab_solver_config *b) {
    bool same = a->solver == b->solver;
    for (size_t i = 0; same && i < a->solver->parameter_count; i++)
        same = a->values[i] == b->values[i];
    return same;
}

plain_text space_spec(const clab_solver_config *setting) {
    plain_text spec;
    clab_solver_spec(setting, spec.text, sizeof spec.text);
    return spec;
}

plain_text space_value_text(const clab_parameter *parameter, double value) {
    plain_text text;
    clab_parameter_format(parameter, value, text.text, sizeof text.text);
    return text;
}
