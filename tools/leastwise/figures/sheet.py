"""The sheet of formulas. Each figure is one entry here, and its words are one entry under prompts/figures.

A formula is used in whichever direction the known figures call for.
"""

from fractions import Fraction

from leastwise.figures.functions import (
    atanh,
    chi_square_above,
    chi_square_tail,
    exp,
    f_above,
    f_tail,
    ln,
    one_tail,
    rank_above,
    rank_tail,
    sign,
    signed,
    size,
    sqrt,
    squared,
    t_above,
    t_tail,
    tanh,
    z_above,
    z_tail,
)
from leastwise.figures.registry import INTERCEPT, SLOPE, Sheet, When, X, Y

SHEET = Sheet()
FIGURES = SHEET.figures
figure, named, group, usually, also = SHEET.figure, SHEET.named, SHEET.group, SHEET.usually, SHEET.also
LINE, SIMPLE, CONSTANT, AGAINST_ZERO = When.LINE, When.SIMPLE, When.CONSTANT, When.AGAINST_ZERO

x, y = SHEET.setting("x", "x"), SHEET.setting("y", "y")
value = SHEET.setting("value", "x")
stated_residual = SHEET.setting("stated_residual", "residual")
step, rise, z_x = (SHEET.setting(name, "change") for name in ("step", "rise", "z_x"))
alpha = SHEET.setting("alpha", "level")
tails, side = SHEET.setting("tails", "tail"), SHEET.setting("side", "tail")
null = SHEET.setting("null", "null")
readings = SHEET.setting("readings", "readings")
their_constant, their_slope = SHEET.setting("their_constant", "line"), SHEET.setting("their_slope", "line")
x_shift, x_scale = SHEET.setting("x_shift", "recoding"), SHEET.setting("x_scale", "recoding")
y_shift, y_scale = SHEET.setting("y_shift", "recoding"), SHEET.setting("y_scale", "recoding")

SHEET.family = "sums"
n = figure("n", domain="count")
total = figure("sum", about="column")
sum_x, sum_y = named("sum_x", total[X]), named("sum_y", total[Y])
squares = figure("sum_squares", about="column", domain="not_negative")
sum_xx, sum_yy = named("sum_xx", squares[X]), named("sum_yy", squares[Y])
sum_xy = figure("sum_xy", takes=["columns"])
group("sums", "table", n, sum_x, sum_y, sum_xx, sum_yy, sum_xy)
squared_sum = figure("squared_sum", squared(total), about="column")
mean = figure("mean", total / n, about="column")
mean_x, mean_y = named("mean_x", mean[X]), named("mean_y", mean[Y])
group("mean_point", "values", mean_x, mean_y)
deviations = figure("squared_deviations", squares - squared(total) / n, about="column", domain="not_negative")
s_xx, s_yy = named("s_xx", deviations[X]), named("s_yy", deviations[Y])
s_xy = figure("s_xy", sum_xy - sum_x * sum_y / n, takes=["columns"])
variance = figure("variance", deviations / (n - 1), about="column", domain="not_negative")
variance_x, variance_y = named("variance_x", variance[X]), named("variance_y", variance[Y])
sd = figure("sd", sqrt(variance), about="column", domain="not_negative")
sd_x, sd_y = named("sd_x", sd[X]), named("sd_y", sd[Y])
population_variance = figure("population_variance", deviations / n, about="column", domain="not_negative")
population_sd = figure("population_sd", sqrt(population_variance), about="column", domain="not_negative")
covariance = figure("covariance", s_xy / (n - 1), takes=["columns"])
population_covariance = figure("population_covariance", s_xy / n, takes=["columns"])
median = figure("median", about="column")
minimum, maximum = figure("minimum", about="column"), figure("maximum", about="column")
figure("range", maximum - minimum, about="column", domain="not_negative")
figure("cv", sd / mean, about="column")
figure("z_score", (value - mean) / sd, about="column")

SHEET.family = "line"
coefficient = figure("coefficient", about="coefficient")
slope = named("slope", coefficient[SLOPE], s_xy / s_xx, LINE)
intercept = named("intercept", coefficient[INTERCEPT], mean_y - slope * mean_x, LINE)
also(slope, covariance / variance_x, LINE)
also(slope, population_covariance / population_variance[X], LINE)
group("equation", "equation", intercept, slope)
x_intercept = figure("x_intercept", -intercept / slope, When.ANY_LINE)
solved_x = figure("solved_x", (y - intercept) / slope, LINE)
x_on_y_slope = figure("x_on_y_slope", s_xy / s_yy, LINE)
x_on_y_intercept = figure("x_on_y_intercept", mean_x - x_on_y_slope * mean_y, LINE)
also(mean_x, (x_on_y_intercept + x_on_y_slope * intercept) / (1 - slope * x_on_y_slope), LINE)
group("x_on_y", "equation", x_on_y_intercept, x_on_y_slope)
figure("x_on_y_estimate", x_on_y_intercept + x_on_y_slope * y, LINE)
recoded_slope = figure("recoded_slope", slope * x_scale / y_scale, When.ANY_LINE)
recoded_intercept = figure("recoded_intercept", (intercept + slope * x_shift - y_shift) / y_scale, When.ANY_LINE)
group("recoded", "equation", recoded_intercept, recoded_slope)
predictor_sd = figure("predictor_sd", about="coefficient", domain="not_negative")
standardised = figure("standardised_coefficient", coefficient * predictor_sd / sd_y, When.PLAIN, about="coefficient")
usually(standardised[SLOPE], slope * sd_x / sd_y, LINE)
figure("elasticity", slope * mean_x / mean_y, LINE)
growth_factor = figure("growth_factor", exp(slope), When.EXPONENTIAL, domain="positive")
figure("growth_rate", growth_factor - 1, When.EXPONENTIAL)
doubling_time = figure("doubling_time", ln(2) / slope, When.EXPONENTIAL, domain="positive")
half_life = figure("half_life", -ln(2) / slope, When.EXPONENTIAL, domain="positive")
figure("full_width", domain="positive")
turning_x, turning_y = figure("turning_x"), figure("turning_y")
group("turning_point", "values", turning_x, turning_y)

SHEET.family = "scatter"
df_regression = figure("df_regression", domain="count")
df_total = figure("df_total", n - 1, CONSTANT, domain="count")
df = figure("df", n - 2, SIMPLE, domain="count")
usually(df, n - df_regression - 1, CONSTANT, When.SEVERAL)
also(df_total, df_regression + df)
sst = figure("sst", s_yy, CONSTANT, When.PLAIN, domain="not_negative")
ssr = figure("ssr", slope * s_xy, LINE, domain="not_negative")
sse = figure("sse", sst - ssr, domain="not_negative")
also(ssr, squared(slope) * s_xx, LINE)
usually(ssr, sst - sse)
group("sums_of_squares", "values", sst, ssr, sse)
mse = figure("mse", sse / df, domain="not_negative")
msr = figure("msr", ssr / df_regression, domain="not_negative")
s = figure("s", sqrt(mse), domain="not_negative")
rmse = figure("rmse", sqrt(sse / n), domain="not_negative")
mae = figure("mae", domain="not_negative")
mape = figure("mape", domain="not_negative")
residual_sum = figure("residual_sum")
figure("residual_mean", residual_sum / n)
durbin_watson = figure("durbin_watson", domain="not_negative")
figure(
    "line_sse",
    s_yy
    - 2 * their_slope * s_xy
    + squared(their_slope) * s_xx
    + n * squared(mean_y - their_constant - their_slope * mean_x),
    domain="not_negative",
)
press = figure("press", domain="not_negative")
log_likelihood = figure("log_likelihood")
parameters = figure("parameters", domain="count")
figure("aic", 2 * parameters - 2 * log_likelihood)
figure("bic", parameters * ln(n) - 2 * log_likelihood)

SHEET.family = "strength"
r = figure("r", s_xy / sqrt(s_xx * s_yy), LINE, domain="correlation", takes=["columns"])
r_squared = figure("r_squared", ssr / sst, domain="share", takes=["columns"])
multiple_r = figure("multiple_r", sqrt(r_squared), domain="share")
direction = figure("direction")
for signed_figure in (slope, r, s_xy, covariance):
    usually(direction, sign(signed_figure), SIMPLE)
also(r_squared, squared(r), CONSTANT)
also(r_squared, 1 - sse / sst)
also(r_squared, slope * x_on_y_slope, LINE)
also(r, signed(direction, multiple_r), SIMPLE)
also(r, signed(direction, sqrt(r_squared)), SIMPLE)
also(r, multiple_r, When.SEVERAL)
also(r, covariance / (sd_x * sd_y), LINE)
also(r, population_covariance / (population_sd[X] * population_sd[Y]), LINE)
also(r, standardised[SLOPE], LINE)
also(slope, r * sd_y / sd_x, LINE)
also(slope, r * population_sd[Y] / population_sd[X], LINE)
also(slope, r * sqrt(s_yy / s_xx), LINE)
also(x_on_y_slope, r * sd_x / sd_y, LINE)
also(rmse, sqrt(1 - r_squared) * population_sd[Y], LINE)
figure("unexplained_share", 1 - r_squared, domain="share")
figure("adjusted_r_squared", 1 - (1 - r_squared) * df_total / df)
figure("predicted_r_squared", 1 - press / sst)
rank_gaps = figure("sum_d_squared", domain="not_negative", takes=["columns"])
spearman = figure("spearman", 1 - 6 * rank_gaps / (n * (squared(n) - 1)), domain="correlation", takes=["columns"])
kendall = figure("kendall", domain="correlation", takes=["columns"])
vif = figure("vif", about="coefficient", domain="positive")
group("strength", "judgement", r, takes=["columns"])
group("causation", "judgement")

SHEET.family = "rows"
fitted = figure("fitted", intercept + slope * x, LINE, takes=["rows"])
residual = figure("residual", y - fitted, takes=["rows"])
figure("explained_deviation", fitted - mean_y, takes=["rows"])
figure("total_deviation", y - mean_y, takes=["rows", "x"])
figure("observed", fitted + stated_residual)
leverage = figure("leverage", 1 / n + squared(x - mean_x) / s_xx, LINE, domain="not_negative", takes=["rows"])
scaled_residual = figure("scaled_residual", residual, When.PLAIN)
standardised_residual = figure(
    "standardised_residual", scaled_residual / (s * sqrt(1 - leverage)), When.IN_TABLE, takes=["rows"]
)
usually(standardised_residual, scaled_residual / (s * sqrt(1 + leverage)), When.NEW_POINT)
studentised_residual = figure(
    "studentised_residual",
    standardised_residual * sqrt((df - 1) / (df - squared(standardised_residual))),
    When.IN_TABLE,
    takes=["rows"],
)
usually(studentised_residual, standardised_residual, When.NEW_POINT)
cooks_d = figure(
    "cooks_d", squared(standardised_residual) * leverage / ((n - df) * (1 - leverage)), When.IN_TABLE, takes=["rows"]
)
# For a new point, it is the distance that the point would have once it was added.
usually(
    cooks_d,
    squared(standardised_residual) * leverage * (df + 1) / ((n - df) * (df + squared(standardised_residual))),
    When.NEW_POINT,
)
figure("dffits", studentised_residual * sqrt(leverage / (1 - leverage)), When.IN_TABLE, takes=["rows"])
group("reliability", "judgement", takes=["x"])

SHEET.family = "uncertainty"
critical_t = figure("t_critical", t_above(alpha / tails, df), When.STUDENT)
usually(critical_t, z_above(alpha / tails), When.NORMAL)
critical_z = figure("z_critical", z_above(alpha / tails))
critical_f = figure("f_critical", f_above(alpha, df_regression, df), When.STUDENT)
critical_r = figure("r_critical", critical_t / sqrt(df + squared(critical_t)), SIMPLE)
inverse_diagonal = figure("inverse_diagonal", about="coefficient", domain="positive")
se = figure("se", s * sqrt(inverse_diagonal), about="coefficient", domain="positive")
slope_se = named("slope_se", se[SLOPE], s / sqrt(s_xx), LINE)
named("intercept_se", se[INTERCEPT], s * sqrt(1 / n + squared(mean_x) / s_xx), LINE)
also(slope_se, s / (sd_x * sqrt(n - 1)), LINE)
figure("coefficient_covariance", -mean_x * mse / s_xx, LINE)
figure("coefficient_variance", squared(se), about="coefficient", domain="positive")
margin = figure("margin", critical_t * se, about="coefficient", domain="positive")
low = figure("low", coefficient - margin, about="coefficient")
high = figure("high", coefficient + margin, about="coefficient")
also(coefficient, (low + high) / 2)
group("interval", "interval", low, high)
mean_se = figure("mean_se", s * sqrt(leverage), When.PLAIN, domain="positive")
also(mean_se, sqrt(mse / n + squared((x - mean_x) * slope_se)), LINE)
mean_margin = figure("mean_margin", critical_t * mean_se, domain="positive")
group("mean_interval", "interval", figure("mean_low", fitted - mean_margin), figure("mean_high", fitted + mean_margin))
prediction_se = figure("prediction_se", s * sqrt(1 + leverage), When.PLAIN, domain="positive")
prediction_margin = figure("prediction_margin", critical_t * prediction_se, domain="positive")
group(
    "prediction_interval",
    "interval",
    figure("prediction_low", fitted - prediction_margin),
    figure("prediction_high", fitted + prediction_margin),
)
fisher_z = figure("fisher_z", atanh(r), SIMPLE)
group(
    "r_interval",
    "interval",
    figure("r_low", tanh(fisher_z - critical_z / sqrt(n - 3))),
    figure("r_high", tanh(fisher_z + critical_z / sqrt(n - 3))),
    takes=["columns"],
)
group(
    "variance_interval",
    "interval",
    figure("variance_low", sse / chi_square_above(alpha / tails, df), domain="positive"),
    figure("variance_high", sse / chi_square_above(1 - alpha / tails, df), domain="positive"),
)

SHEET.family = "changes"
change = figure("change", coefficient * step, When.STRAIGHT, about="coefficient", takes=["to_x"])
change_se = figure("change_se", se * size(step), When.STRAIGHT, about="coefficient", domain="positive", takes=["to_x"])
group(
    "change_interval",
    "interval",
    figure("change_low", change - critical_t * change_se, about="coefficient"),
    figure("change_high", change + critical_t * change_se, about="coefficient"),
)
percent_change = figure("percent_change", exp(slope * step) - 1, When.EXPONENTIAL, takes=["to_x"])
also(percent_change, change[SLOPE] / size(fitted))
figure("x_change", rise / coefficient, When.STRAIGHT, about="coefficient")
figure("predicted_z", r * z_x, LINE)

SHEET.family = "tests"
t = figure("t", (coefficient - null) / se, about="coefficient")
two_sided_p = figure("two_sided_p", t_tail(t, df, 0), When.STUDENT, about="coefficient", domain="probability")
usually(two_sided_p, z_tail(t, 0), When.NORMAL)
p = figure("p", t_tail(t, df, side), When.STUDENT, When.ONE_SIDED, about="coefficient", domain="probability")
usually(p, z_tail(t, side), When.NORMAL, When.ONE_SIDED)
usually(p, two_sided_p, When.TWO_SIDED)
also(p, one_tail(two_sided_p, t, side), When.ONE_SIDED)
group("test", "test", t, p, critical_t)
group("coefficients", "table", coefficient, se, t, two_sided_p, low, high, takes=["level"])
figure("partial_r", t / sqrt(squared(t) + df), AGAINST_ZERO, When.STUDENT, about="coefficient", domain="correlation")

r_t = figure("r_t", r * sqrt(n - 2) / sqrt(1 - squared(r)), SIMPLE, takes=["columns"])
r_z = figure("r_z", (fisher_z - atanh(null)) * sqrt(n - 3), SIMPLE, takes=["columns"])
r_p = figure("r_p", t_tail(r_t, df, side), AGAINST_ZERO, domain="probability", takes=["columns"])
also(t[SLOPE], r_t, SIMPLE, AGAINST_ZERO)
also(r_p, p[SLOPE], SIMPLE, AGAINST_ZERO)
also(r, r_t / sqrt(squared(r_t) + df), SIMPLE)
group("correlation_test", "test", r_t, r_p, critical_t, takes=["columns", "null"])
group(
    "fisher_test", "test", r_z, figure("r_z_p", z_tail(r_z, side), domain="probability"), critical_z, takes=["columns"]
)

f = figure("f", msr / mse, domain="not_negative")
also(f, squared(t[SLOPE]), SIMPLE, AGAINST_ZERO)
also(t[SLOPE], signed(direction, sqrt(f)), SIMPLE, AGAINST_ZERO)
also(f, (r_squared / df_regression) / ((1 - r_squared) / df))
also(r_squared, df_regression * f / (df_regression * f + df))
f_p = figure("f_p", f_tail(f, df_regression, df), domain="probability")
also(f_p, two_sided_p[SLOPE], SIMPLE, AGAINST_ZERO)
group("f_test", "test", f, f_p, critical_f)
group("anova", "table", df_regression, ssr, msr, f, f_p, df, sse, mse, df_total, sst)

reduced_sse = figure("reduced_sse", about="coefficient", domain="not_negative")
df_dropped = figure("df_dropped", about="coefficient", domain="count")
partial_f = figure("partial_f", (reduced_sse - sse) / df_dropped / mse, about="coefficient", domain="not_negative")
group(
    "partial_f_test",
    "test",
    partial_f,
    figure("partial_f_p", f_tail(partial_f, df_dropped, df), about="coefficient", domain="probability"),
    figure("partial_f_critical", f_above(alpha, df_dropped, df), about="coefficient"),
)

pure_error = figure("pure_error", domain="not_negative")
distinct_x = figure("distinct_x", domain="count")
df_pure_error = figure("df_pure_error", n - distinct_x, domain="count")
lack_of_fit = figure("lack_of_fit", sse - pure_error, domain="not_negative")
df_lack_of_fit = figure("df_lack_of_fit", df - df_pure_error, domain="count")
lack_f = figure("lack_of_fit_f", (lack_of_fit / df_lack_of_fit) / (pure_error / df_pure_error), domain="not_negative")
group(
    "lack_of_fit_test",
    "test",
    lack_f,
    figure("lack_of_fit_p", f_tail(lack_f, df_lack_of_fit, df_pure_error), domain="probability"),
    figure("lack_of_fit_critical", f_above(alpha, df_lack_of_fit, df_pure_error)),
)

spearman_t = figure("spearman_t", spearman * sqrt(n - 2) / sqrt(1 - squared(spearman)), takes=["columns"])
ties = figure("ties", domain="count")
spearman_p = figure("spearman_p", rank_tail(spearman, n, side, ties), domain="probability", takes=["columns"])
critical_spearman = figure("spearman_critical", rank_above(alpha / tails, n, ties))
group("spearman_test", "test", spearman, spearman_p, critical_spearman, takes=["columns"])
shapiro_w, shapiro_p = figure("shapiro_w"), figure("shapiro_p", domain="probability")
group("normality_test", "test", shapiro_w, shapiro_p, takes=["level"])
group("conditions", "judgement")

SHEET.family = "calibration"
figure("lod", Fraction("3.3") * s / size(slope), When.ANY_LINE, When.PLAIN, domain="positive")
figure("loq", 10 * s / size(slope), When.ANY_LINE, When.PLAIN, domain="positive")
figure("recovery", solved_x / x, takes=["rows"])
solved_x_se = figure(
    "solved_x_se",
    s / size(slope) * sqrt(1 / readings + 1 / n + squared(y - mean_y) / (squared(slope) * s_xx)),
    LINE,
    domain="positive",
)
group(
    "solved_x_interval",
    "interval",
    figure("solved_x_low", solved_x - critical_t * solved_x_se),
    figure("solved_x_high", solved_x + critical_t * solved_x_se),
)

SHEET.family = "outcomes"
odds = figure("odds", fitted / (1 - fitted), When.NORMAL, domain="positive", takes=["rows"])
figure("log_odds", ln(odds), takes=["rows"])
figure("odds_ratio", exp(coefficient), When.NORMAL, about="coefficient", domain="positive")
group(
    "odds_ratio_interval",
    "interval",
    figure("odds_ratio_low", exp(low), When.NORMAL, about="coefficient"),
    figure("odds_ratio_high", exp(high), When.NORMAL, about="coefficient"),
)
deviance, null_deviance = figure("deviance", domain="not_negative"), figure("null_deviance", domain="not_negative")
usually(log_likelihood, -deviance / 2, When.NORMAL)
figure("pseudo_r_squared", 1 - deviance / null_deviance, domain="share")
chi_square = figure("chi_square", null_deviance - deviance, domain="not_negative")
group(
    "likelihood_ratio_test",
    "test",
    chi_square,
    figure("chi_square_p", chi_square_tail(chi_square, df_regression), domain="probability"),
    figure("chi_square_critical", chi_square_above(alpha, df_regression)),
)
reduced_deviance = figure("reduced_deviance", about="coefficient", domain="not_negative")
partial_chi_square = figure(
    "partial_chi_square", reduced_deviance - deviance, about="coefficient", domain="not_negative"
)
group(
    "partial_chi_square_test",
    "test",
    partial_chi_square,
    figure(
        "partial_chi_square_p",
        chi_square_tail(partial_chi_square, df_dropped),
        about="coefficient",
        domain="probability",
    ),
    figure("partial_chi_square_critical", chi_square_above(alpha, df_dropped), about="coefficient"),
)
