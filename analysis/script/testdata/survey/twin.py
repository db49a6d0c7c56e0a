"""The survey analysis of the R baseline, with errors clustered by sampling unit."""

import numpy as np
import pandas as pd
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

cycles = {"H": "2013-2014", "I": "2015-2016", "J": "2017-2018", "L": "2021-2023"}
d = pd.concat(
    pd.read_sas(f"data/DEMO_{s}.xpt").merge(pd.read_sas(f"data/BMX_{s}.xpt"), on="SEQN").assign(cycle=cycle)
    for s, cycle in cycles.items()
)
d = d[(d.RIDAGEYR >= 20) & d.BMXBMI.notna()]
d = d.assign(sex=d.RIAGENDR.map({1: "men", 2: "women"}), obese=(d.BMXBMI >= 30) * 1, age10=d.RIDAGEYR / 10)
unit = (d.SDMVSTRA * 10 + d.SDMVPSU).astype(int)


def prevalence(group: pd.DataFrame) -> pd.Series:
    weight = group.WTMEC2YR / group.WTMEC2YR.sum()
    share = weight @ group.obese
    totals = (weight * (group.obese - share)).groupby([group.SDMVSTRA, group.SDMVPSU]).sum().groupby(level=0)
    margin = 1.96 * np.sqrt((totals.var() * totals.size()).sum())
    return pd.Series({"obese": share, "obese.lo": share - margin, "obese.hi": share + margin})


prev = d.groupby(["sex", "cycle"]).apply(prevalence).swaplevel()
model = GLM.from_formula("obese ~ sex + age10 + cycle", d, family=Binomial(), var_weights=d.WTMEC2YR / d.WTMEC2YR.mean())
fit = model.fit(cov_type="cluster", cov_kwds={"groups": unit})
