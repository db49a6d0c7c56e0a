# Reference values for peers_test.go, from rms, pROC, sandwich and survey.
#
#   Rscript peers.R > peers.csv    computes them
#   Rscript peers.R FOLDER         only writes each case's rows there
#
# The data come with R's survival and survey packages, which credit their sources.

at <- c(0.05, 0.2, 0.4) # risks at which the smooth curve is compared

# The outcome by a given day, where that is known.
by_day <- function(data, time, event, day) {
  data$y <- as.integer(event & time <= day)
  data[data$y == 1 | time >= day, ]
}

# Two models are fitted to some rows, and score others.
score <- function(development, validation, first, second, ...) {
  risk <- function(model) unname(predict(glm(model, binomial, development), validation, type = "response"))
  data.frame(risk = round(risk(first), 10), versus = round(risk(second), 10), y = validation$y, domain = 1, ...)
}

data(cancer, flchain, nafld, pbc, package = "survival")
rotterdam <- with(rotterdam, by_day(rotterdam, ifelse(recur == 1, rtime, dtime), recur | death, 1096))
gbsg <- with(gbsg, by_day(gbsg, rfstime, status == 1, 1096))
flchain <- with(flchain, by_day(flchain, futime, death == 1, 1826))
nafld <- with(nafld1, by_day(nafld1, futime, status == 1, 730))
nafld <- nafld[!is.na(nafld$bmi), ]
pbc <- with(pbcseq, by_day(pbcseq, futime - day, status == 2, 730))
data(nhanes, api, package = "survey")
nhanes <- transform(nhanes[!is.na(nhanes$HI_CHOL), ], y = HI_CHOL, psu = SDMVSTRA * 10 + SDMVPSU)
schools <- transform(apistrat, y = as.integer(api00 < 600))

cases <- list(
  # An external validation.
  gbsg = score(rotterdam, gbsg, y ~ age + meno + grade + log1p(nodes) + log1p(pgr), y ~ log1p(nodes)),
  # Many ties.
  flchain = score(flchain[flchain$sample.yr == 1995, ], flchain, y ~ age + sex, y ~ age + log(kappa + lambda)),
  # Rows enough to be condensed.
  nafld = score(nafld[nafld$id %% 3 == 0, ], nafld, y ~ age + male + log(bmi), y ~ age),
  # Several visits by each patient.
  pbcseq = score(pbc[pbc$day == 0, ], pbc, y ~ age + log(bili) + albumin, y ~ log(bili), cluster = pbc$id),
  # Strata and weights, without clusters.
  apistrat = score(transform(apisrs, y = api00 < 600), schools, y ~ meals + ell, y ~ ell,
    weight = schools$pw, cluster = seq_len(nrow(schools)), stratum = as.integer(schools$stype)
  ),
  # A complex survey.
  nhanes = score(nhanes[nhanes$SDMVPSU == 1, ], nhanes, y ~ agecat + factor(race) + RIAGENDR, y ~ agecat,
    weight = nhanes$WTMEC2YR, cluster = nhanes$psu, stratum = nhanes$SDMVSTRA
  )
)
# A domain that some PSUs have no member of.
cases$domain <- transform(cases$nhanes, domain = as.integer(nhanes$race == 3))

if (length(folder <- commandArgs(TRUE))) {
  for (name in names(cases)) {
    rows <- cases[[name]]
    for (column in intersect(c("cluster", "stratum"), names(rows))) {
      rows[[column]] <- as.integer(factor(rows[[column]])) - 1
    }
    write.csv(rows, file.path(folder, paste0(name, ".csv")), row.names = FALSE)
  }
  quit()
}

suppressMessages({
  library(rms)
  library(survey)
})
tight <- glm.control(epsilon = 1e-14, maxit = 100)

knots_of <- function(rows) {
  rarer <- min(table(rows$y))
  quantiles <- list(c(0.1, 0.5, 0.9), c(0.05, 0.35, 0.65, 0.95), c(0.05, 0.275, 0.5, 0.725, 0.95))
  unique(unname(quantile(rows$x, quantiles[[1 + (rarer >= 100) + (rarer >= 1000)]])))
}

spline_terms <- function(x, knots) Hmisc::rcspline.eval(x, knots, inclx = TRUE)

# The smooth curve and its limits, from a fit's coefficients and covariance.
band <- function(coef, covariance, knots, critical) {
  x <- cbind(1, spline_terms(qlogis(at), knots))
  fitted <- drop(x %*% coef)
  margin <- critical * sqrt(rowSums(x %*% covariance * x))
  keys <- paste0("smooth.", at, rep(c("", ".lo", ".hi"), each = length(at)))
  setNames(plogis(c(fitted, fitted - margin, fitted + margin)), keys)
}

with_se <- function(name, value, se) setNames(c(value, se), paste0(name, c("", ".se")))
with_limits <- function(name, values) setNames(values, paste0(name, c("", ".lo", ".hi")))

# For each share: who counts, and among whom.
shares <- function(rows) {
  alert <- rows$risk >= rows$threshold
  y <- rows$y == 1
  everyone <- rep(TRUE, nrow(rows))
  list(
    prevalence = list(y, everyone), "alert-rate" = list(alert, everyone),
    sensitivity = list(alert, y), specificity = list(!alert, !y), ppv = list(y, alert), npv = list(!y, !alert)
  )
}

by_proc <- function(rows) {
  roc <- function(risk) pROC::roc(rows$y, risk, direction = "<", quiet = TRUE)
  first <- roc(rows$risk)
  test <- pROC::roc.test(first, roc(rows$versus), paired = TRUE)
  c(
    with_se("auc", first$auc, sqrt(pROC::var(first))),
    with_limits("versus.auc", c(-diff(test$estimate), test$conf.int)),
    unlist(pROC::coords(first, rows$threshold[1], "threshold", ret = c("sensitivity", "specificity", "ppv", "npv")))
  )
}

by_rms <- function(rows) {
  v <- val.prob(rows$risk, rows$y, pl = FALSE)
  knots <- knots_of(rows)
  fit <- lrm(y ~ rcs(x, knots), rows, x = TRUE, y = TRUE, eps = 1e-12)
  error <- abs(predict(fit, type = "fitted") - rows$risk)
  c(
    brier = v[["Brier"]], intercept = v[["Intercept"]], slope = v[["Slope"]],
    band(coef(fit), vcov(robcov(fit)), knots, qnorm(0.975)),
    ici = mean(error), e90 = unname(quantile(error, 0.9, type = 1)),
    ici.lowess = v[["Eavg"]], e90.lowess = v[["E90"]]
  )
}

by_stats <- function(rows) {
  wilson <- Map(function(name, share) {
    test <- prop.test(sum(share[[1]] & share[[2]]), sum(share[[2]]), correct = FALSE)
    with_limits(name, c(test$estimate, test$conf.int))
  }, names(shares(rows)), shares(rows))
  c(unlist(unname(wilson)), expected = sum(rows$risk))
}

by_sandwich <- function(rows) {
  se <- function(fit) {
    cluster <- rows$cluster
    sqrt(diag(if (is.null(cluster)) sandwich::sandwich(fit) else sandwich::vcovCL(fit, cluster, type = "HC0")))
  }
  line <- glm(y ~ x, binomial, rows, control = tight)
  level <- glm(y ~ offset(x), binomial, rows, control = tight)
  c(
    with_se("intercept", coef(line)[1], se(line)[1]), with_se("slope", coef(line)[2], se(line)[2]),
    with_se("citl", coef(level), se(level))
  )
}

weighted_auc <- function(weight, rows) {
  events <- tapply(weight * rows$y, rows$risk, sum)
  others <- tapply(weight * (1 - rows$y), rows$risk, sum)
  sum(events * (cumsum(others) - others / 2)) / sum(events) / sum(others)
}

by_survey <- function(rows) {
  independent <- is.null(rows$cluster)
  if (is.null(rows$weight)) rows$weight <- 1
  rows$benefit <- (rows$risk >= rows$threshold) * (rows$y - (1 - rows$y) * rows$threshold / (1 - rows$threshold))
  whole <- svydesign(if (independent) ~1 else ~cluster, strata = rows$stratum, weights = ~weight, data = rows)
  design <- subset(whole, domain == 1)
  rows <- design$variables
  estimate <- function(name, result, factor = 1) with_se(name, coef(result), factor * SE(result))

  # Among independent rows only the Brier scores have survey's factor n/(n - 1).
  factor <- if (independent) sqrt(1 - 1 / nrow(rows)) else 1
  values <- c(
    estimate("oe", svyratio(~y, ~risk, design), factor),
    estimate("brier", svymean(~ I((y - risk)^2), design)),
    estimate("versus.brier", svymean(~ I((y - risk)^2 - (y - versus)^2), design)),
    estimate("net-benefit", svymean(~benefit, design), factor)
  )
  if (independent) {
    return(values)
  }

  wilson <- Map(function(name, share) {
    among <- subset(update(design, counted = as.numeric(share[[1]])), share[[2]])
    result <- svyciprop(~counted, among, method = "wilson", df = degf(design))
    with_limits(name, c(result, confint(result)))
  }, names(shares(rows)), shares(rows))
  regress <- function(model) svyglm(model, design, family = quasibinomial, control = tight)
  line <- regress(y ~ x)
  knots <- knots_of(rows)
  design$variables$terms <- spline_terms(rows$x, knots)
  smooth <- regress(y ~ terms)
  jackknife <- subset(as.svrepdesign(whole, mse = TRUE), domain == 1)
  auc <- withReplicates(jackknife, weighted_auc)
  difference <- withReplicates(jackknife, function(w, rows) {
    weighted_auc(w, rows) - weighted_auc(w, list(y = rows$y, risk = rows$versus))
  })
  c(
    values, unlist(unname(wilson)), estimate("citl", regress(y ~ offset(x))),
    with_se("intercept", coef(line)[1], SE(line)[1]), with_se("slope", coef(line)[2], SE(line)[2]),
    band(coef(smooth), vcov(smooth), knots, qt(0.975, degf(design))),
    auc = unname(coef(auc)), auc.jackknife = unname(SE(auc)),
    versus.auc = unname(coef(difference)), versus.auc.jackknife = unname(SE(difference))
  )
}

cat("case,peer,measure,value\n")
for (name in names(cases)) {
  rows <- transform(cases[[name]], x = qlogis(risk))
  ranked <- sort(rows$risk[rows$domain == 1])
  rows$threshold <- ranked[(length(ranked) * 2) %/% 3 + 1] # so that some rows lie on it
  peers <- list(survey = by_survey)
  if (is.null(rows$weight)) peers$sandwich <- by_sandwich
  if (is.null(rows$cluster)) peers <- c(peers, pROC = by_proc, rms = by_rms, stats = by_stats)
  for (peer in names(peers)) {
    values <- peers[[peer]](rows)
    cat(sprintf("%s,%s,%s,%.15g\n", name, peer, names(values), values), sep = "")
  }
}
