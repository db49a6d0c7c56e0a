# Predictions for public cohorts that come with R's survival, MASS and survey packages.
#
#   Rscript cohorts.R FOLDER           writes them there
#   Rscript cohorts.R > cohorts.txt    gives what R's own packages make of them
folder <- c(commandArgs(TRUE), tempdir())[1]
data(cancer, flchain, nwtco, package = "survival")
data(Aids2, package = "MASS")
data(nhanes, package = "survey")
save_rows <- function(rows, name) write.csv(rows, file.path(folder, paste0(name, ".csv")), row.names = FALSE)
score <- function(formula, development, rows) predict(glm(formula, binomial, development), rows, type = "response")

# An outcome is missing for those who were censored before the horizon.
within_years <- function(days, status, years) {
  ifelse(status == 1 & days <= 365.25 * years, 1, ifelse(days >= 365.25 * years, 0, NA))
}

# flchain: death, from a model of the first two years' samples.
f <- transform(flchain, y5 = within_years(futime, death, 5), y10 = within_years(futime, death, 10))
early <- f[f$sample.yr <= 1996, ]
f <- transform(f[f$sample.yr > 1996, ], y10zero = ifelse(is.na(y10), 0, y10))
f$risk5 <- score(y5 ~ age + sex + log(kappa + lambda), early, f)
f$risk10 <- score(y10 ~ age + sex + log(kappa + lambda), early, f)
f$age_only <- score(y5 ~ age, early, f)
f$no_sex <- score(y5 ~ age, early[early$sex == "F", ], f)
save_rows(f, "flchain")

# rotterdam and gbsg: recurrence or death, from models of Rotterdam's patients.
r <- transform(rotterdam, days = ifelse(recur == 1, rtime, dtime), status = pmax(recur, death))
r <- transform(r, y5 = within_years(days, status, 5), y2 = within_years(days, status, 2))
g <- transform(gbsg, y5 = within_years(rfstime, status, 5), y2 = within_years(rfstime, status, 2))
g$size <- cut(g$size, c(0, 20, 50, Inf), levels(r$size))
terms <- ~ age + size + I(grade == 3) + log1p(nodes) + log1p(pgr) + hormon
later <- r[r$year > 1987, ]
later$risk5 <- score(update(terms, y5 ~ .), r[r$year <= 1987, ], later)
later$risk2 <- score(update(terms, y2 ~ .), r[r$year <= 1987, ], later)
save_rows(later, "rotterdam")
g$risk5 <- score(update(terms, y5 ~ .), r, g)
g$risk2 <- score(update(terms, y2 ~ .), r, g)
save_rows(g, "gbsg")

# nwtco: relapse of Wilms' tumour in the fourth trial, from a model of the third.
n <- transform(nwtco, y2 = within_years(edrel, rel, 2))
n$risk2 <- score(y2 ~ factor(histol) * I(stage > 2) + age, n[n$study == 3, ], n)
save_rows(n[n$study == 4, ], "nwtco")

# Aids2: death within a year, from a model of the diagnoses before mid-1987, when survival lengthened.
a <- transform(Aids2,
  date = as.Date(diag, origin = "1960-01-01"), y1 = within_years(death - diag, status == "D", 1)
)
a$risk1 <- score(y1 ~ age + I(T.categ == "blood"), a[a$date < "1987-07-01", ], a)
save_rows(transform(a, y1zero = ifelse(is.na(y1), 0, y1)), "aids")

# A survey: high cholesterol in NHANES 2009-2010.
s <- nhanes[!is.na(nhanes$HI_CHOL), ]
s$risk <- score(HI_CHOL ~ agecat + factor(race) + factor(RIAGENDR), s, s)
save_rows(s, "nhanes")

if (length(commandArgs(TRUE))) quit()

# Reference values: an audit's name, a key, and the value.
reference <- function(audit, values) cat(sprintf("%s %s %.15g\n", audit, names(values), values), sep = "")
limits <- function(key, value, se, reach = qnorm(0.975)) {
  setNames(value + c(0, -1, 1) * reach * se, paste0(key, c("", ".lo", ".hi")))
}
tight <- glm.control(epsilon = 1e-14)

f <- read.csv(file.path(folder, "flchain.csv")) # with the ties that its digits make
d <- transform(f[!is.na(f$y5), ], x = qlogis(risk5), alert = risk5 >= 0.2)
line <- glm(y5 ~ x, binomial, d, control = tight)
shift <- glm(y5 ~ offset(x), binomial, d, control = tight)
curves <- lapply(d[c("risk5", "age_only")], function(p) pROC::roc(d$y5, p, quiet = TRUE))
gain <- pROC::roc.test(curves[[1]], curves[[2]], method = "delong")
error <- abs(plogis(predict(rms::lrm(y5 ~ rms::rcs(x, 4), d, eps = 1e-10))) - d$risk5)
old_men <- d[d$sex == "M" & d$age >= 70, ]
reference("plain", c(
  drift.all.auc = as.numeric(curves[[1]]$auc), drift.all.brier = mean((d$y5 - d$risk5)^2),
  drift.all.expected = sum(d$risk5),
  limits("drift.all.slope", coef(line)[[2]], sqrt(sandwich::sandwich(line)[2, 2])),
  limits("drift.all.citl", coef(shift)[[1]], sqrt(sandwich::sandwich(shift)[1, 1])),
  drift.all.ici = mean(error), drift.all.sensitivity = mean(d$alert[d$y5 == 1]), drift.all.ppv = mean(d$y5[d$alert]),
  "drift.all.net-benefit" = mean(d$alert * (d$y5 - (1 - d$y5) / 4)),
  versus.all.auc = -diff(as.numeric(gain$estimate)),
  versus.all.auc.lo = gain$conf.int[1], versus.all.auc.hi = gain$conf.int[2],
  "subgroup.sex-age.m-70-and-over.all.oe" = sum(old_men$y5) / sum(old_men$risk5)
))
reference("clustered", limits(
  "drift.all.slope", coef(line)[[2]], sqrt(sandwich::vcovCL(line, d$age, type = "HC0")[2, 2]),
  qt(0.975, length(unique(d$age)) - 1)
))

suppressPackageStartupMessages(library(survey))
design <- svydesign(~SDMVPSU,
  strata = ~SDMVSTRA, weights = ~WTMEC2YR, nest = TRUE, data = transform(s, x = qlogis(risk))
)
for (domain in list(list("drift", design), list("subgroup.riagendr.2", subset(design, RIAGENDR == 2)))) {
  fit <- svyglm(HI_CHOL ~ x, domain[[2]], family = quasibinomial, control = tight)
  critical <- qt(0.975, degf(domain[[2]]))
  reference("survey", limits(paste0(domain[[1]], ".all.slope"), coef(fit)[[2]], SE(fit)[[2]], critical))
}
